// Built from tools/frontend. Icons: Material Design Icons, Apache-2.0.
var F2=Object.defineProperty;var F3=Object.getOwnPropertyDescriptor;var n=(L,C,H)=>()=>{if(H)throw H[0];try{return L&&(C=L(L=0)),C}catch(V){throw H=[V],V}};var R3=(L,C)=>{for(var H in C)F2(L,H,{get:C[H],enumerable:!0})};var l=(L,C,H,V)=>{for(var M=V>1?void 0:V?F3(C,H):C,r=L.length-1,e;r>=0;r--)(e=L[r])&&(M=(V?e(C,H,M):e(M))||M);return V&&M&&F2(C,H,M),M};var D1,R2,E1,_1,D2,E2,_2,$2,N2,W2,I2,U2,G2,Q2,z2,K2,q2,j2,X2,Y2,J2,C5,H5,V5,L5,M5,K=n(()=>{D1="M12,4A4,4 0 0,1 16,8A4,4 0 0,1 12,12A4,4 0 0,1 8,8A4,4 0 0,1 12,4M12,14C16.42,14 20,15.79 20,18V20H4V18C4,15.79 7.58,14 12,14Z",R2="M16 17V19H2V17S2 13 9 13 16 17 16 17M12.5 7.5A3.5 3.5 0 1 0 9 11A3.5 3.5 0 0 0 12.5 7.5M15.94 13A5.32 5.32 0 0 1 18 17V19H22V17S22 13.37 15.94 13M15 4A3.39 3.39 0 0 0 13.07 4.59A5 5 0 0 1 13.07 10.41A3.39 3.39 0 0 0 15 11A3.5 3.5 0 0 0 15 4Z",E1="M2.75,7L4.03,5.75L13.26,15L20,21.72L18.73,23L15.73,20H4V17C4,15.14 6.61,13.92 9.09,13.36L2.75,7M20,17V19.18L18.1,17.28V17C18.1,16.74 17.6,16.35 16.8,16L14,13.18C16.71,13.63 20,14.91 20,17M5.9,17V18.1H13.83L10.72,15C8.19,15.3 5.9,16.45 5.9,17M12,4A4,4 0 0,1 16,8C16,9.95 14.6,11.58 12.75,11.93L8.07,7.25C8.42,5.4 10.05,4 12,4M12,6A2,2 0 0,0 10,8A2,2 0 0,0 12,10A2,2 0 0,0 14,8A2,2 0 0,0 12,6Z",_1="M19,18.31V20A2,2 0 0,1 17,22H7A2,2 0 0,1 5,20V16.3C4.54,16.12 3.95,16 3,16A1,1 0 0,1 2,15A1,1 0 0,1 3,14C3.82,14 4.47,14.08 5,14.21V12.3C4.54,12.12 3.95,12 3,12A1,1 0 0,1 2,11A1,1 0 0,1 3,10C3.82,10 4.47,10.08 5,10.21V8.3C4.54,8.12 3.95,8 3,8A1,1 0 0,1 2,7A1,1 0 0,1 3,6C3.82,6 4.47,6.08 5,6.21V4A2,2 0 0,1 7,2H17A2,2 0 0,1 19,4V6.16C20.78,6.47 21.54,7.13 21.71,7.29C22.1,7.68 22.1,8.32 21.71,8.71C21.32,9.1 20.8,9.09 20.29,8.71V8.71C20.29,8.71 19.25,8 17,8C15.74,8 14.91,8.41 13.95,8.9C12.91,9.41 11.74,10 10,10C9.64,10 9.31,10 9,9.96V7.95C9.3,8 9.63,8 10,8C11.26,8 12.09,7.59 13.05,7.11C14.09,6.59 15.27,6 17,6V4H7V20H17V18C18.5,18 18.97,18.29 19,18.31M17,10C15.27,10 14.09,10.59 13.05,11.11C12.09,11.59 11.26,12 10,12C9.63,12 9.3,12 9,11.95V13.96C9.31,14 9.64,14 10,14C11.74,14 12.91,13.41 13.95,12.9C14.91,12.42 15.74,12 17,12C19.25,12 20.29,12.71 20.29,12.71V12.71C20.8,13.1 21.32,13.1 21.71,12.71C22.1,12.32 22.1,11.69 21.71,11.29C21.5,11.08 20.25,10 17,10M17,14C15.27,14 14.09,14.59 13.05,15.11C12.09,15.59 11.26,16 10,16C9.63,16 9.3,16 9,15.95V17.96C9.31,18 9.64,18 10,18C11.74,18 12.91,17.41 13.95,16.9C14.91,16.42 15.74,16 17,16C19.25,16 20.29,16.71 20.29,16.71V16.71C20.8,17.1 21.32,17.1 21.71,16.71C22.1,16.32 22.1,15.69 21.71,15.29C21.5,15.08 20.25,14 17,14Z",D2="M11,15H13V17H11V15M11,7H13V13H11V7M12,2C6.47,2 2,6.5 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12A10,10 0 0,0 12,2M12,20A8,8 0 0,1 4,12A8,8 0 0,1 12,4A8,8 0 0,1 20,12A8,8 0 0,1 12,20Z",E2="M12,2L1,21H23M12,6L19.53,19H4.47M11,10V14H13V10M11,16V18H13V16",_2="M21,7L9,19L3.5,13.5L4.91,12.09L9,16.17L19.59,5.59L21,7Z",$2="M7.41,8.58L12,13.17L16.59,8.58L18,10L12,16L6,10L7.41,8.58Z",N2="M19,6.41L17.59,5L12,10.59L6.41,5L5,6.41L10.59,12L5,17.59L6.41,19L12,13.41L17.59,19L19,17.59L13.41,12L19,6.41Z",W2="M12,8A4,4 0 0,1 16,12A4,4 0 0,1 12,16A4,4 0 0,1 8,12A4,4 0 0,1 12,8M12,10A2,2 0 0,0 10,12A2,2 0 0,0 12,14A2,2 0 0,0 14,12A2,2 0 0,0 12,10M10,22C9.75,22 9.54,21.82 9.5,21.58L9.13,18.93C8.5,18.68 7.96,18.34 7.44,17.94L4.95,18.95C4.73,19.03 4.46,18.95 4.34,18.73L2.34,15.27C2.21,15.05 2.27,14.78 2.46,14.63L4.57,12.97L4.5,12L4.57,11L2.46,9.37C2.27,9.22 2.21,8.95 2.34,8.73L4.34,5.27C4.46,5.05 4.73,4.96 4.95,5.05L7.44,6.05C7.96,5.66 8.5,5.32 9.13,5.07L9.5,2.42C9.54,2.18 9.75,2 10,2H14C14.25,2 14.46,2.18 14.5,2.42L14.87,5.07C15.5,5.32 16.04,5.66 16.56,6.05L19.05,5.05C19.27,4.96 19.54,5.05 19.66,5.27L21.66,8.73C21.79,8.95 21.73,9.22 21.54,9.37L19.43,11L19.5,12L19.43,13L21.54,14.63C21.73,14.78 21.79,15.05 21.66,15.27L19.66,18.73C19.54,18.95 19.27,19.04 19.05,18.95L16.56,17.95C16.04,18.34 15.5,18.68 14.87,18.93L14.5,21.58C14.46,21.82 14.25,22 14,22H10M11.25,4L10.88,6.61C9.68,6.86 8.62,7.5 7.85,8.39L5.44,7.35L4.69,8.65L6.8,10.2C6.4,11.37 6.4,12.64 6.8,13.8L4.68,15.36L5.43,16.66L7.86,15.62C8.63,16.5 9.68,17.14 10.87,17.38L11.24,20H12.76L13.13,17.39C14.32,17.14 15.37,16.5 16.14,15.62L18.57,16.66L19.32,15.36L17.2,13.81C17.6,12.64 17.6,11.37 17.2,10.2L19.31,8.65L18.56,7.35L16.15,8.39C15.38,7.5 14.32,6.86 13.12,6.62L12.75,4H11.25Z",I2="M5,20H19V18H5M19,9H15V3H9V9H5L12,16L19,9Z",U2="M17.66 11.2C17.43 10.9 17.15 10.64 16.89 10.38C16.22 9.78 15.46 9.35 14.82 8.72C13.33 7.26 13 4.85 13.95 3C13 3.23 12.17 3.75 11.46 4.32C8.87 6.4 7.85 10.07 9.07 13.22C9.11 13.32 9.15 13.42 9.15 13.55C9.15 13.77 9 13.97 8.8 14.05C8.57 14.15 8.33 14.09 8.14 13.93C8.08 13.88 8.04 13.83 8 13.76C6.87 12.33 6.69 10.28 7.45 8.64C5.78 10 4.87 12.3 5 14.47C5.06 14.97 5.12 15.47 5.29 15.97C5.43 16.57 5.7 17.17 6 17.7C7.08 19.43 8.95 20.67 10.96 20.92C13.1 21.19 15.39 20.8 17.03 19.32C18.86 17.66 19.5 15 18.56 12.72L18.43 12.46C18.22 12 17.66 11.2 17.66 11.2M14.5 17.5C14.22 17.74 13.76 18 13.4 18.1C12.28 18.5 11.16 17.94 10.5 17.28C11.69 17 12.4 16.12 12.61 15.23C12.78 14.43 12.46 13.77 12.33 13C12.21 12.26 12.23 11.63 12.5 10.94C12.69 11.32 12.89 11.7 13.13 12C13.9 13 15.11 13.44 15.37 14.8C15.41 14.94 15.43 15.08 15.43 15.23C15.46 16.05 15.1 16.95 14.5 17.5H14.5Z",G2="M21 7C21 5.62 19.88 4.5 18.5 4.5C18.33 4.5 18.16 4.5 18 4.55V4C18 2.62 16.88 1.5 15.5 1.5C15.27 1.5 15.04 1.53 14.83 1.59C14.46 .66 13.56 0 12.5 0C11.27 0 10.25 .89 10.04 2.06C9.87 2 9.69 2 9.5 2C8.12 2 7 3.12 7 4.5V10.39C6.66 10.08 6.24 9.85 5.78 9.73L5 9.5C4.18 9.29 3.31 9.61 2.82 10.35C2.44 10.92 2.42 11.66 2.67 12.3L5.23 18.73C6.5 21.91 9.57 24 13 24C17.42 24 21 20.42 21 16V7M19 16C19 19.31 16.31 22 13 22C10.39 22 8.05 20.41 7.09 18L4.5 11.45L5 11.59C5.5 11.71 5.85 12.05 6 12.5L7 15H9V4.5C9 4.22 9.22 4 9.5 4S10 4.22 10 4.5V12H12V2.5C12 2.22 12.22 2 12.5 2S13 2.22 13 2.5V12H15V4C15 3.72 15.22 3.5 15.5 3.5S16 3.72 16 4V12H18V7C18 6.72 18.22 6.5 18.5 6.5S19 6.72 19 7V16Z",Q2="M10,19H13V22H10V19M12,2C17.35,2.22 19.68,7.62 16.5,11.67C15.67,12.67 14.33,13.33 13.67,14.17C13,15 13,16 13,17H10C10,15.33 10,13.92 10.67,12.92C11.33,11.92 12.67,11.33 13.5,10.67C15.92,8.43 15.32,5.26 12,5A3,3 0 0,0 9,8H6A6,6 0 0,1 12,2Z",z2="M13.5,8H12V13L16.28,15.54L17,14.33L13.5,12.25V8M13,3A9,9 0 0,0 4,12H1L4.96,16.03L9,12H6A7,7 0 0,1 13,5A7,7 0 0,1 20,12A7,7 0 0,1 13,19C11.07,19 9.32,18.21 8.06,16.94L6.64,18.36C8.27,20 10.5,21 13,21A9,9 0 0,0 22,12A9,9 0 0,0 13,3",K2="M9.5,3A6.5,6.5 0 0,1 16,9.5C16,11.11 15.41,12.59 14.44,13.73L14.71,14H15.5L20.5,19L19,20.5L14,15.5V14.71L13.73,14.44C12.59,15.41 11.11,16 9.5,16A6.5,6.5 0 0,1 3,9.5A6.5,6.5 0 0,1 9.5,3M9.5,5C7,5 5,7 5,9.5C5,12 7,14 9.5,14C12,14 14,12 14,9.5C14,7 12,5 9.5,5Z",q2="M19,13H5V11H19V13Z",j2="M5,7A2,2 0 0,0 3,9V15A2,2 0 0,0 5,17H8V15H5V9H8V7H5M11,7A2,2 0 0,0 9,9V15A2,2 0 0,0 11,17H13A2,2 0 0,0 15,15V9A2,2 0 0,0 13,7H11M11,9H13V15H11V9M16,10.5V12H19V13.5H17.5A1.5,1.5 0 0,0 16,15V18H20.5V16.5H17.5V15H19A1.5,1.5 0 0,0 20.5,13.5V12A1.5,1.5 0 0,0 19,10.5H16Z",X2="M19,13H13V19H11V13H5V11H11V5H13V11H19V13Z",Y2="M19 8C20.66 8 22 9.34 22 11V17H18V21H6V17H2V11C2 9.34 3.34 8 5 8H6V3H18V8H19M8 5V8H16V5H8M16 19V15H8V19H16M18 15H20V11C20 10.45 19.55 10 19 10H5C4.45 10 4 10.45 4 11V15H6V13H18V15M19 11.5C19 12.05 18.55 12.5 18 12.5C17.45 12.5 17 12.05 17 11.5C17 10.95 17.45 10.5 18 10.5C18.55 10.5 19 10.95 19 11.5Z",J2="M7.95,3L6.53,5.19L7.95,7.4H7.94L5.95,10.5L4.22,9.6L5.64,7.39L4.22,5.19L6.22,2.09L7.95,3M13.95,2.89L12.53,5.1L13.95,7.3L13.94,7.31L11.95,10.4L10.22,9.5L11.64,7.3L10.22,5.1L12.22,2L13.95,2.89M20,2.89L18.56,5.1L20,7.3V7.31L18,10.4L16.25,9.5L17.67,7.3L16.25,5.1L18.25,2L20,2.89M2,22V14A2,2 0 0,1 4,12H20A2,2 0 0,1 22,14V22H20V20H4V22H2M6,14A1,1 0 0,0 5,15V17A1,1 0 0,0 6,18A1,1 0 0,0 7,17V15A1,1 0 0,0 6,14M10,14A1,1 0 0,0 9,15V17A1,1 0 0,0 10,18A1,1 0 0,0 11,17V15A1,1 0 0,0 10,14M14,14A1,1 0 0,0 13,15V17A1,1 0 0,0 14,18A1,1 0 0,0 15,17V15A1,1 0 0,0 14,14M18,14A1,1 0 0,0 17,15V17A1,1 0 0,0 18,18A1,1 0 0,0 19,17V15A1,1 0 0,0 18,14Z",C5="M18,3V16.18L21,19.18V3H18M4.28,5L3,6.27L10.73,14H8V21H11V14.27L13,16.27V21H16V19.27L19.73,23L21,21.72L4.28,5M13,9V11.18L16,14.18V9H13M3,18V21H6V18H3Z",H5="M20.79,13.95L18.46,14.57L16.46,13.44V10.56L18.46,9.43L20.79,10.05L21.31,8.12L19.54,7.65L20,5.88L18.07,5.36L17.45,7.69L15.45,8.82L13,7.38V5.12L14.71,3.41L13.29,2L12,3.29L10.71,2L9.29,3.41L11,5.12V7.38L8.5,8.82L6.5,7.69L5.92,5.36L4,5.88L4.47,7.65L2.7,8.12L3.22,10.05L5.55,9.43L7.55,10.56V13.45L5.55,14.58L3.22,13.96L2.7,15.89L4.47,16.36L4,18.12L5.93,18.64L6.55,16.31L8.55,15.18L11,16.62V18.88L9.29,20.59L10.71,22L12,20.71L13.29,22L14.7,20.59L13,18.88V16.62L15.5,15.17L17.5,16.3L18.12,18.63L20,18.12L19.53,16.35L21.3,15.88L20.79,13.95M9.5,10.56L12,9.11L14.5,10.56V13.44L12,14.89L9.5,13.44V10.56Z",V5="M16.95,16.95L14.83,14.83C15.55,14.1 16,13.1 16,12C16,11.26 15.79,10.57 15.43,10L17.6,7.81C18.5,9 19,10.43 19,12C19,13.93 18.22,15.68 16.95,16.95M12,5C13.57,5 15,5.5 16.19,6.4L14,8.56C13.43,8.21 12.74,8 12,8A4,4 0 0,0 8,12C8,13.1 8.45,14.1 9.17,14.83L7.05,16.95C5.78,15.68 5,13.93 5,12A7,7 0 0,1 12,5M12,2A10,10 0 0,0 2,12A10,10 0 0,0 12,22A10,10 0 0,0 22,12C22,6.47 17.5,2 12,2Z",L5="M12.5,8C9.85,8 7.45,9 5.6,10.6L2,7V16H11L7.38,12.38C8.77,11.22 10.54,10.5 12.5,10.5C16.04,10.5 19.05,12.81 20.1,16L22.47,15.22C21.08,11.03 17.15,8 12.5,8Z",M5="M21 20V2H3V20H1V23H23V20M19 4V11H17V4M5 4H7V11H5M5 20V13H7V20M9 20V4H15V20M17 20V13H19V20Z"});var $1,N1,A2,r5,u1,e5,s,t5,a2,d2=n(()=>{$1=globalThis,N1=$1.ShadowRoot&&($1.ShadyCSS===void 0||$1.ShadyCSS.nativeShadow)&&"adoptedStyleSheets"in Document.prototype&&"replace"in CSSStyleSheet.prototype,A2=Symbol(),r5=new WeakMap,u1=class{constructor(C,H,V){if(this._$cssResult$=!0,V!==A2)throw Error("CSSResult is not constructable. Use `unsafeCSS` or `css` instead.");this.cssText=C,this.t=H}get styleSheet(){let C=this.o,H=this.t;if(N1&&C===void 0){let V=H!==void 0&&H.length===1;V&&(C=r5.get(H)),C===void 0&&((this.o=C=new CSSStyleSheet).replaceSync(this.cssText),V&&r5.set(H,C))}return C}toString(){return this.cssText}},e5=L=>new u1(typeof L=="string"?L:L+"",void 0,A2),s=(L,...C)=>{let H=L.length===1?L[0]:C.reduce((V,M,r)=>V+(e=>{if(e._$cssResult$===!0)return e.cssText;if(typeof e=="number")return e;throw Error("Value passed to 'css' function must be a 'css' function result: "+e+". Use 'unsafeCSS' to pass non-literal values, but take care to ensure page security.")})(M)+L[r+1],L[0]);return new u1(H,L,A2)},t5=(L,C)=>{if(N1)L.adoptedStyleSheets=C.map(H=>H instanceof CSSStyleSheet?H:H.styleSheet);else for(let H of C){let V=document.createElement("style"),M=$1.litNonce;M!==void 0&&V.setAttribute("nonce",M),V.textContent=H.cssText,L.appendChild(V)}},a2=N1?L=>L:L=>L instanceof CSSStyleSheet?(C=>{let H="";for(let V of C.cssRules)H+=V.cssText;return e5(H)})(L):L});var D3,E3,_3,$3,N3,W3,W1,i5,I3,U3,S1,c1,I1,o5,N,h1=n(()=>{d2();d2();({is:D3,defineProperty:E3,getOwnPropertyDescriptor:_3,getOwnPropertyNames:$3,getOwnPropertySymbols:N3,getPrototypeOf:W3}=Object),W1=globalThis,i5=W1.trustedTypes,I3=i5?i5.emptyScript:"",U3=W1.reactiveElementPolyfillSupport,S1=(L,C)=>L,c1={toAttribute(L,C){switch(C){case Boolean:L=L?I3:null;break;case Object:case Array:L=L==null?L:JSON.stringify(L)}return L},fromAttribute(L,C){let H=L;switch(C){case Boolean:H=L!==null;break;case Number:H=L===null?null:Number(L);break;case Object:case Array:try{H=JSON.parse(L)}catch{H=null}}return H}},I1=(L,C)=>!D3(L,C),o5={attribute:!0,type:String,converter:c1,reflect:!1,useDefault:!1,hasChanged:I1};Symbol.metadata??=Symbol("metadata"),W1.litPropertyMetadata??=new WeakMap;N=class extends HTMLElement{static addInitializer(C){this._$Ei(),(this.l??=[]).push(C)}static get observedAttributes(){return this.finalize(),this._$Eh&&[...this._$Eh.keys()]}static createProperty(C,H=o5){if(H.state&&(H.attribute=!1),this._$Ei(),this.prototype.hasOwnProperty(C)&&((H=Object.create(H)).wrapped=!0),this.elementProperties.set(C,H),!H.noAccessor){let V=Symbol(),M=this.getPropertyDescriptor(C,V,H);M!==void 0&&E3(this.prototype,C,M)}}static getPropertyDescriptor(C,H,V){let{get:M,set:r}=_3(this.prototype,C)??{get(){return this[H]},set(e){this[H]=e}};return{get:M,set(e){let t=M?.call(this);r?.call(this,e),this.requestUpdate(C,t,V)},configurable:!0,enumerable:!0}}static getPropertyOptions(C){return this.elementProperties.get(C)??o5}static _$Ei(){if(this.hasOwnProperty(S1("elementProperties")))return;let C=W3(this);C.finalize(),C.l!==void 0&&(this.l=[...C.l]),this.elementProperties=new Map(C.elementProperties)}static finalize(){if(this.hasOwnProperty(S1("finalized")))return;if(this.finalized=!0,this._$Ei(),this.hasOwnProperty(S1("properties"))){let H=this.properties,V=[...$3(H),...N3(H)];for(let M of V)this.createProperty(M,H[M])}let C=this[Symbol.metadata];if(C!==null){let H=litPropertyMetadata.get(C);if(H!==void 0)for(let[V,M]of H)this.elementProperties.set(V,M)}this._$Eh=new Map;for(let[H,V]of this.elementProperties){let M=this._$Eu(H,V);M!==void 0&&this._$Eh.set(M,H)}this.elementStyles=this.finalizeStyles(this.styles)}static finalizeStyles(C){let H=[];if(Array.isArray(C)){let V=new Set(C.flat(1/0).reverse());for(let M of V)H.unshift(a2(M))}else C!==void 0&&H.push(a2(C));return H}static _$Eu(C,H){let V=H.attribute;return V===!1?void 0:typeof V=="string"?V:typeof C=="string"?C.toLowerCase():void 0}constructor(){super(),this._$Ep=void 0,this.isUpdatePending=!1,this.hasUpdated=!1,this._$Em=null,this._$Ev()}_$Ev(){this._$ES=new Promise(C=>this.enableUpdating=C),this._$AL=new Map,this._$E_(),this.requestUpdate(),this.constructor.l?.forEach(C=>C(this))}addController(C){(this._$EO??=new Set).add(C),this.renderRoot!==void 0&&this.isConnected&&C.hostConnected?.()}removeController(C){this._$EO?.delete(C)}_$E_(){let C=new Map,H=this.constructor.elementProperties;for(let V of H.keys())this.hasOwnProperty(V)&&(C.set(V,this[V]),delete this[V]);C.size>0&&(this._$Ep=C)}createRenderRoot(){let C=this.shadowRoot??this.attachShadow(this.constructor.shadowRootOptions);return t5(C,this.constructor.elementStyles),C}connectedCallback(){this.renderRoot??=this.createRenderRoot(),this.enableUpdating(!0),this._$EO?.forEach(C=>C.hostConnected?.())}enableUpdating(C){}disconnectedCallback(){this._$EO?.forEach(C=>C.hostDisconnected?.())}attributeChangedCallback(C,H,V){this._$AK(C,V)}_$ET(C,H){let V=this.constructor.elementProperties.get(C),M=this.constructor._$Eu(C,V);if(M!==void 0&&V.reflect===!0){let r=(V.converter?.toAttribute!==void 0?V.converter:c1).toAttribute(H,V.type);this._$Em=C,r==null?this.removeAttribute(M):this.setAttribute(M,r),this._$Em=null}}_$AK(C,H){let V=this.constructor,M=V._$Eh.get(C);if(M!==void 0&&this._$Em!==M){let r=V.getPropertyOptions(M),e=typeof r.converter=="function"?{fromAttribute:r.converter}:r.converter?.fromAttribute!==void 0?r.converter:c1;this._$Em=M;let t=e.fromAttribute(H,r.type);this[M]=t??this._$Ej?.get(M)??t,this._$Em=null}}requestUpdate(C,H,V,M=!1,r){if(C!==void 0){let e=this.constructor;if(M===!1&&(r=this[C]),V??=e.getPropertyOptions(C),!((V.hasChanged??I1)(r,H)||V.useDefault&&V.reflect&&r===this._$Ej?.get(C)&&!this.hasAttribute(e._$Eu(C,V))))return;this.C(C,H,V)}this.isUpdatePending===!1&&(this._$ES=this._$EP())}C(C,H,{useDefault:V,reflect:M,wrapped:r},e){V&&!(this._$Ej??=new Map).has(C)&&(this._$Ej.set(C,e??H??this[C]),r!==!0||e!==void 0)||(this._$AL.has(C)||(this.hasUpdated||V||(H=void 0),this._$AL.set(C,H)),M===!0&&this._$Em!==C&&(this._$Eq??=new Set).add(C))}async _$EP(){this.isUpdatePending=!0;try{await this._$ES}catch(H){Promise.reject(H)}let C=this.scheduleUpdate();return C!=null&&await C,!this.isUpdatePending}scheduleUpdate(){return this.performUpdate()}performUpdate(){if(!this.isUpdatePending)return;if(!this.hasUpdated){if(this.renderRoot??=this.createRenderRoot(),this._$Ep){for(let[M,r]of this._$Ep)this[M]=r;this._$Ep=void 0}let V=this.constructor.elementProperties;if(V.size>0)for(let[M,r]of V){let{wrapped:e}=r,t=this[M];e!==!0||this._$AL.has(M)||t===void 0||this.C(M,void 0,r,t)}}let C=!1,H=this._$AL;try{C=this.shouldUpdate(H),C?(this.willUpdate(H),this._$EO?.forEach(V=>V.hostUpdate?.()),this.update(H)):this._$EM()}catch(V){throw C=!1,this._$EM(),V}C&&this._$AE(H)}willUpdate(C){}_$AE(C){this._$EO?.forEach(H=>H.hostUpdated?.()),this.hasUpdated||(this.hasUpdated=!0,this.firstUpdated(C)),this.updated(C)}_$EM(){this._$AL=new Map,this.isUpdatePending=!1}get updateComplete(){return this.getUpdateComplete()}getUpdateComplete(){return this._$ES}shouldUpdate(C){return!0}update(C){this._$Eq&&=this._$Eq.forEach(H=>this._$ET(H,this[H])),this._$EM()}updated(C){}firstUpdated(C){}};N.elementStyles=[],N.shadowRootOptions={mode:"open"},N[S1("elementProperties")]=new Map,N[S1("finalized")]=new Map,U3?.({ReactiveElement:N}),(W1.reactiveElementVersions??=[]).push("2.1.2")});function Z5(L,C){if(!v2(L)||!L.hasOwnProperty("raw"))throw Error("invalid template strings array");return a5!==void 0?a5.createHTML(C):C}function i1(L,C,H=L,V){if(C===f)return C;let M=V!==void 0?H._$Co?.[V]:H._$Cl,r=g1(C)?void 0:C._$litDirective$;return M?.constructor!==r&&(M?._$AO?.(!1),r===void 0?M=void 0:(M=new r(L),M._$AT(L,H,V)),V!==void 0?(H._$Co??=[])[V]=M:H._$Cl=M),M!==void 0&&(C=i1(L,M._$AS(L,C.values),M,V)),C}var m2,A5,U1,a5,n2,W,l2,G3,t1,f1,g1,v2,v5,p2,O1,d5,p5,r1,m5,n5,x5,x2,A,F0,R0,f,d,l5,e1,s5,k1,G1,m1,o1,Q1,z1,K1,q1,u5,Q3,S5,q=n(()=>{m2=globalThis,A5=L=>L,U1=m2.trustedTypes,a5=U1?U1.createPolicy("lit-html",{createHTML:L=>L}):void 0,n2="$lit$",W=`lit$${Math.random().toFixed(9).slice(2)}$`,l2="?"+W,G3=`<${l2}>`,t1=document,f1=()=>t1.createComment(""),g1=L=>L===null||typeof L!="object"&&typeof L!="function",v2=Array.isArray,v5=L=>v2(L)||typeof L?.[Symbol.iterator]=="function",p2=`[ 	
\f\r]`,O1=/<(?:(!--|\/[^a-zA-Z])|(\/?[a-zA-Z][^>\s]*)|(\/?$))/g,d5=/-->/g,p5=/>/g,r1=RegExp(`>|${p2}(?:([^\\s"'>=/]+)(${p2}*=${p2}*(?:[^ 	
\f\r"'\`<>=]|("|')|))|$)`,"g"),m5=/'/g,n5=/"/g,x5=/^(?:script|style|textarea|title)$/i,x2=L=>(C,...H)=>({_$litType$:L,strings:C,values:H}),A=x2(1),F0=x2(2),R0=x2(3),f=Symbol.for("lit-noChange"),d=Symbol.for("lit-nothing"),l5=new WeakMap,e1=t1.createTreeWalker(t1,129);s5=(L,C)=>{let H=L.length-1,V=[],M,r=C===2?"<svg>":C===3?"<math>":"",e=O1;for(let t=0;t<H;t++){let o=L[t],p,m,a=-1,v=0;for(;v<o.length&&(e.lastIndex=v,m=e.exec(o),m!==null);)v=e.lastIndex,e===O1?m[1]==="!--"?e=d5:m[1]!==void 0?e=p5:m[2]!==void 0?(x5.test(m[2])&&(M=RegExp("</"+m[2],"g")),e=r1):m[3]!==void 0&&(e=r1):e===r1?m[0]===">"?(e=M??O1,a=-1):m[1]===void 0?a=-2:(a=e.lastIndex-m[2].length,p=m[1],e=m[3]===void 0?r1:m[3]==='"'?n5:m5):e===n5||e===m5?e=r1:e===d5||e===p5?e=O1:(e=r1,M=void 0);let x=e===r1&&L[t+1].startsWith("/>")?" ":"";r+=e===O1?o+G3:a>=0?(V.push(p),o.slice(0,a)+n2+o.slice(a)+W+x):o+W+(a===-2?t:x)}return[Z5(L,r+(L[H]||"<?>")+(C===2?"</svg>":C===3?"</math>":"")),V]},k1=class L{constructor({strings:C,_$litType$:H},V){let M;this.parts=[];let r=0,e=0,t=C.length-1,o=this.parts,[p,m]=s5(C,H);if(this.el=L.createElement(p,V),e1.currentNode=this.el.content,H===2||H===3){let a=this.el.content.firstChild;a.replaceWith(...a.childNodes)}for(;(M=e1.nextNode())!==null&&o.length<t;){if(M.nodeType===1){if(M.hasAttributes())for(let a of M.getAttributeNames())if(a.endsWith(n2)){let v=m[e++],x=M.getAttribute(a).split(W),Z=/([.?@])?(.*)/.exec(v);o.push({type:1,index:r,name:Z[2],strings:x,ctor:Z[1]==="."?Q1:Z[1]==="?"?z1:Z[1]==="@"?K1:o1}),M.removeAttribute(a)}else a.startsWith(W)&&(o.push({type:6,index:r}),M.removeAttribute(a));if(x5.test(M.tagName)){let a=M.textContent.split(W),v=a.length-1;if(v>0){M.textContent=U1?U1.emptyScript:"";for(let x=0;x<v;x++)M.append(a[x],f1()),e1.nextNode(),o.push({type:2,index:++r});M.append(a[v],f1())}}}else if(M.nodeType===8)if(M.data===l2)o.push({type:2,index:r});else{let a=-1;for(;(a=M.data.indexOf(W,a+1))!==-1;)o.push({type:7,index:r}),a+=W.length-1}r++}}static createElement(C,H){let V=t1.createElement("template");return V.innerHTML=C,V}};G1=class{constructor(C,H){this._$AV=[],this._$AN=void 0,this._$AD=C,this._$AM=H}get parentNode(){return this._$AM.parentNode}get _$AU(){return this._$AM._$AU}u(C){let{el:{content:H},parts:V}=this._$AD,M=(C?.creationScope??t1).importNode(H,!0);e1.currentNode=M;let r=e1.nextNode(),e=0,t=0,o=V[0];for(;o!==void 0;){if(e===o.index){let p;o.type===2?p=new m1(r,r.nextSibling,this,C):o.type===1?p=new o.ctor(r,o.name,o.strings,this,C):o.type===6&&(p=new q1(r,this,C)),this._$AV.push(p),o=V[++t]}e!==o?.index&&(r=e1.nextNode(),e++)}return e1.currentNode=t1,M}p(C){let H=0;for(let V of this._$AV)V!==void 0&&(V.strings!==void 0?(V._$AI(C,V,H),H+=V.strings.length-2):V._$AI(C[H])),H++}},m1=class L{get _$AU(){return this._$AM?._$AU??this._$Cv}constructor(C,H,V,M){this.type=2,this._$AH=d,this._$AN=void 0,this._$AA=C,this._$AB=H,this._$AM=V,this.options=M,this._$Cv=M?.isConnected??!0}get parentNode(){let C=this._$AA.parentNode,H=this._$AM;return H!==void 0&&C?.nodeType===11&&(C=H.parentNode),C}get startNode(){return this._$AA}get endNode(){return this._$AB}_$AI(C,H=this){C=i1(this,C,H),g1(C)?C===d||C==null||C===""?(this._$AH!==d&&this._$AR(),this._$AH=d):C!==this._$AH&&C!==f&&this._(C):C._$litType$!==void 0?this.$(C):C.nodeType!==void 0?this.T(C):v5(C)?this.k(C):this._(C)}O(C){return this._$AA.parentNode.insertBefore(C,this._$AB)}T(C){this._$AH!==C&&(this._$AR(),this._$AH=this.O(C))}_(C){this._$AH!==d&&g1(this._$AH)?this._$AA.nextSibling.data=C:this.T(t1.createTextNode(C)),this._$AH=C}$(C){let{values:H,_$litType$:V}=C,M=typeof V=="number"?this._$AC(C):(V.el===void 0&&(V.el=k1.createElement(Z5(V.h,V.h[0]),this.options)),V);if(this._$AH?._$AD===M)this._$AH.p(H);else{let r=new G1(M,this),e=r.u(this.options);r.p(H),this.T(e),this._$AH=r}}_$AC(C){let H=l5.get(C.strings);return H===void 0&&l5.set(C.strings,H=new k1(C)),H}k(C){v2(this._$AH)||(this._$AH=[],this._$AR());let H=this._$AH,V,M=0;for(let r of C)M===H.length?H.push(V=new L(this.O(f1()),this.O(f1()),this,this.options)):V=H[M],V._$AI(r),M++;M<H.length&&(this._$AR(V&&V._$AB.nextSibling,M),H.length=M)}_$AR(C=this._$AA.nextSibling,H){for(this._$AP?.(!1,!0,H);C!==this._$AB;){let V=A5(C).nextSibling;A5(C).remove(),C=V}}setConnected(C){this._$AM===void 0&&(this._$Cv=C,this._$AP?.(C))}},o1=class{get tagName(){return this.element.tagName}get _$AU(){return this._$AM._$AU}constructor(C,H,V,M,r){this.type=1,this._$AH=d,this._$AN=void 0,this.element=C,this.name=H,this._$AM=M,this.options=r,V.length>2||V[0]!==""||V[1]!==""?(this._$AH=Array(V.length-1).fill(new String),this.strings=V):this._$AH=d}_$AI(C,H=this,V,M){let r=this.strings,e=!1;if(r===void 0)C=i1(this,C,H,0),e=!g1(C)||C!==this._$AH&&C!==f,e&&(this._$AH=C);else{let t=C,o,p;for(C=r[0],o=0;o<r.length-1;o++)p=i1(this,t[V+o],H,o),p===f&&(p=this._$AH[o]),e||=!g1(p)||p!==this._$AH[o],p===d?C=d:C!==d&&(C+=(p??"")+r[o+1]),this._$AH[o]=p}e&&!M&&this.j(C)}j(C){C===d?this.element.removeAttribute(this.name):this.element.setAttribute(this.name,C??"")}},Q1=class extends o1{constructor(){super(...arguments),this.type=3}j(C){this.element[this.name]=C===d?void 0:C}},z1=class extends o1{constructor(){super(...arguments),this.type=4}j(C){this.element.toggleAttribute(this.name,!!C&&C!==d)}},K1=class extends o1{constructor(C,H,V,M,r){super(C,H,V,M,r),this.type=5}_$AI(C,H=this){if((C=i1(this,C,H,0)??d)===f)return;let V=this._$AH,M=C===d&&V!==d||C.capture!==V.capture||C.once!==V.once||C.passive!==V.passive,r=C!==d&&(V===d||M);M&&this.element.removeEventListener(this.name,this,V),r&&this.element.addEventListener(this.name,this,C),this._$AH=C}handleEvent(C){typeof this._$AH=="function"?this._$AH.call(this.options?.host??this.element,C):this._$AH.handleEvent(C)}},q1=class{constructor(C,H,V){this.element=C,this.type=6,this._$AN=void 0,this._$AM=H,this.options=V}get _$AU(){return this._$AM._$AU}_$AI(C){i1(this,C)}},u5={M:n2,P:W,A:l2,C:1,L:s5,R:G1,D:v5,V:i1,I:m1,H:o1,N:z1,U:K1,B:Q1,F:q1},Q3=m2.litHtmlPolyfillSupport;Q3?.(k1,m1),(m2.litHtmlVersions??=[]).push("3.3.3");S5=(L,C,H)=>{let V=H?.renderBefore??C,M=V._$litPart$;if(M===void 0){let r=H?.renderBefore??null;V._$litPart$=M=new m1(C.insertBefore(f1(),r),r,void 0,H??{})}return M._$AI(L),M}});var Z2,j,z3,c5=n(()=>{h1();h1();q();q();Z2=globalThis,j=class extends N{constructor(){super(...arguments),this.renderOptions={host:this},this._$Do=void 0}createRenderRoot(){let C=super.createRenderRoot();return this.renderOptions.renderBefore??=C.firstChild,C}update(C){let H=this.render();this.hasUpdated||(this.renderOptions.isConnected=this.isConnected),super.update(C),this._$Do=S5(H,this.renderRoot,this.renderOptions)}connectedCallback(){super.connectedCallback(),this._$Do?.setConnected(!0)}disconnectedCallback(){super.disconnectedCallback(),this._$Do?.setConnected(!1)}render(){return f}};j._$litElement$=!0,j.finalized=!0,Z2.litElementHydrateSupport?.({LitElement:j});z3=Z2.litElementPolyfillSupport;z3?.({LitElement:j});(Z2.litElementVersions??=[]).push("4.2.2")});var h5=n(()=>{});var y=n(()=>{h1();q();c5();h5()});var b,O5=n(()=>{b=L=>(C,H)=>{H!==void 0?H.addInitializer(()=>{customElements.define(L,C)}):customElements.define(L,C)}});function u(L){return(C,H)=>typeof H=="object"?q3(L,C,H):((V,M,r)=>{let e=M.hasOwnProperty(r);return M.constructor.createProperty(r,V),e?Object.getOwnPropertyDescriptor(M,r):void 0})(L,C,H)}var K3,q3,s2=n(()=>{h1();K3={attribute:!0,type:String,converter:c1,reflect:!1,hasChanged:I1},q3=(L=K3,C,H)=>{let{kind:V,metadata:M}=H,r=globalThis.litPropertyMetadata.get(M);if(r===void 0&&globalThis.litPropertyMetadata.set(M,r=new Map),V==="setter"&&((L=Object.create(L)).wrapped=!0),r.set(H.name,L),V==="accessor"){let{name:e}=H;return{set(t){let o=C.get.call(this);C.set.call(this,t),this.requestUpdate(e,o,L,!0,t)},init(t){return t!==void 0&&this.C(e,void 0,L,t),t}}}if(V==="setter"){let{name:e}=H;return function(t){let o=this[e];C.call(this,t),this.requestUpdate(e,o,L,!0,t)}}throw Error("Unsupported decorator location: "+V)}});function c(L){return u({...L,state:!0,attribute:!1})}var f5=n(()=>{s2();});var g5=n(()=>{});var A1,n1=n(()=>{A1=(L,C,H)=>(H.configurable=!0,H.enumerable=!0,Reflect.decorate&&typeof C!="object"&&Object.defineProperty(L,C,H),H)});function k5(L,C){return(H,V,M)=>{let r=e=>e.renderRoot?.querySelector(L)??null;if(C){let{get:e,set:t}=typeof V=="object"?H:M??(()=>{let o=Symbol();return{get(){return this[o]},set(p){this[o]=p}}})();return A1(H,V,{get(){let o=e.call(this);return o===void 0&&(o=r(this),(o!==null||this.hasUpdated)&&t.call(this,o)),o}})}return A1(H,V,{get(){return r(this)}})}}var y5=n(()=>{n1();});var b5=n(()=>{n1();});var w5=n(()=>{n1();});var B5=n(()=>{n1();});var P5=n(()=>{n1();});var I=n(()=>{O5();s2();f5();g5();y5();b5();w5();B5();P5()});var h,X=n(()=>{"use strict";y();I();h=class extends j{constructor(){super(...arguments);this.revision=0}dependsOn(H){return[H.locale,H.localize,H.config,H.user]}shouldUpdate(H){if(this.hass===void 0)return!1;let V=H.get("hass");if(!V||H.size>1)return!0;let M=this.dependsOn(V);return this.dependsOn(this.hass).some((r,e)=>r!==M[e])}redraw(){this.revision++}fire(H,V){this.dispatchEvent(new CustomEvent(H,{detail:V,bubbles:!0,composed:!0}))}};l([u({attribute:!1})],h.prototype,"hass",2),l([c()],h.prototype,"revision",2)});var w,u2,Y=n(()=>{"use strict";w="occupancy_ml",u2=["bad_air","over_co2_limit","conditioned_empty","dead_sensor","device_fault","override"]});function i(L,C={}){return j3[L].replace(/\{(\w+)\}/g,(H,V)=>String(C[V]))}function y1(L,C){return L.localize(`component.${w}.entity.${C}`)}function J(L,C,H){return y1(L,`sensor.${C}.state.${H}`)}function j1(L,C,H,V){return y1(L,`sensor.${C}.state_attributes.${H}.state.${V}`)}function S2(L,C){return j1(L,"learning","most_helpful_sensor",C)}function b1(L){return L.message??i("not_running")}var j3,k=n(()=>{"use strict";Y();j3={title:"Occupancy",occupied:"Occupied",empty:"Empty",unknown:"Unknown",person:"{n} person",people:"{n} people",likely:"Likely {low} to {high}",bad_air:"Bad air",over_co2_limit:"CO2 over the limit",conditioned_empty:"Conditioned but empty",dead_sensor:"Sensor fault",device_fault:"Equipment fault",override:"BMS override",heating:"Heating",cooling:"Cooling",air:"{grade} air",no_air_reading:"No air reading",caused_by:"{cause} is high",ventilate:"Open a window",ventilate_for:"Open a window for {minutes} min",until:"{reason}, until {time}",advice_only:"Advice only",no_control:"Not controlling",unknown_help:"Heating and ventilation keep their own settings until a sensor reports.",learning:"Still learning this zone: {share}. It works meanwhile.",just_added:"This zone is new. It works now, and learns its routine over two weeks.",would_help:"The sensor that would help most: {role}",loading:"Loading\u2026",not_running:"Occupancy ML is not running.",pick_zone:"Edit this card and pick a zone.",zone_gone:"This zone was deleted, or you may not see it. Edit the card to pick another.",no_zones:"There are no zones yet.",set_up:"Add a zone",open_settings:"Open the integration",setback:"Setback",setback_advised:"Setback advised",co2:"CO2",ppm:"{n} ppm",limit:"Limit {n}",now:"Now",no_history:"The timeline needs Home Assistant's History.",timeline:"Since {time}: occupied for {occupied}, set back for {setback}.",timeline_forecast:"In {minutes} minutes CO2 is likely to be from {low} to {high}.",correct_past:"Correct the past",from:"From",to:"To",count:"People",fewer:"One person fewer",more:"One person more",save:"Save",cancel:"Cancel",corrected:"Corrected.",corrected_past:"Noted. The zone learns from it; the recorded history stays.",undone:"The last correction is undone.",why:"Why",speaks_for:"Someone",speaks_against:"Nobody",neutral:"No sign",silent:"Silent",distrusted:"Distrusted",sensors_in_trouble:"{n} silent or distrusted",no_evidence:"This zone has no sensors.",heat_picture:"Thermal picture of {zone}",zones:"Zones",report:"Use report",search:"Search zones",overview:"{occupied} of {zones} occupied",need_attention:"{n} to look at",no_floor:"No floor",no_match:"No zone matches.",close:"Close",scope:"Report on",building:"Whole building",floors:"Floors",period:"Period",last_days:"Last {n} days",own_period:"Other dates",print:"Print",download_zones:"Download CSV",download_week:"Week as CSV",zone:"Zone",capacity:"Capacity",peak_people:"Peak people",mean_people:"Mean people",people_when_occupied:"Mean when occupied",occupied_share:"Time occupied",over_co2_limit_h:"Over the CO2 limit",setback_h:"Set back",no_data_share:"No data",of_capacity:"{share} of capacity",summed:"Summed over zones",not_measured:"Not measured",week:"Time occupied by hour and weekday (%)",week_cell:"{share} occupied, {people} people on average",hour:"Hour",day:"Day",no_data_key:"A dash is an hour with no data.",no_report:"Nothing was recorded in this period. A zone's record starts when it is added.",card_name:"Occupancy ML zone",card_description:"Who is in a zone, its air and its heating, with the reasons.",device_id:"Zone",name:"Name",hide_timeline:"Hide the timeline",hide_corrections:"Hide corrections",hide_evidence:"Hide the evidence",hide_picture:"Hide the thermal picture"}});function w1(L,C,H){let V=JSON.stringify([L.name,C,H]);return h2.has(V)||h2.set(V,new L(C,H)),h2.get(V)}function O(L,C,H={}){let{number_format:V,language:M}=L.locale,r=V==="system"?void 0:X3[V]??M,e={maximumFractionDigits:1,...V==="none"&&{useGrouping:!1}};return w1(Intl.NumberFormat,r,{...e,...H}).format(C)}function U(L,C){let H=V=>O(L,V,{style:"percent",maximumFractionDigits:0});return C>0&&C<.005?`<${H(.01)}`:C>=.995&&C<.999999?`>${H(.99)}`:H(C)}function a1(L,C){return`${O(L,C)} h`}function d1(L,C){return i("ppm",{n:O(L,C)})}function T5(L,C){return i(C===1?"person":"people",{n:O(L,C)})}function F5(L,C){let H=L.config.unit_system.temperature;return`${O(L,H==="\xB0F"?Math.round(C*1.8+32):C)} ${H}`}function Y1(L){return L.locale.time_zone==="server"?L.config.time_zone:w1(Intl.DateTimeFormat,void 0,{}).resolvedOptions().timeZone}function T1(L,C,H){let{time_format:V,language:M}=L.locale,r=w1(Intl.DateTimeFormat,void 0,{hour:"numeric"}),e=V==="system"?r.resolvedOptions().hourCycle:Y3[V],t={timeZone:Y1(L),hourCycle:e,...H};return w1(Intl.DateTimeFormat,M,t).format(C)}function X1(L,C){return w1(Intl.DateTimeFormat,"sv",{timeZone:Y1(L)}).format(C)}function O2(L,C){return T1(L,Date.parse(C),{dateStyle:"long",timeZone:"UTC"})}function B1(L,C){return T1(L,C,{hour:"numeric",minute:"2-digit"}).replace(" ","\xA0")}function l1(L,C){return X1(L,C)===X1(L,Date.now())?B1(L,C):`${T1(L,C,{weekday:"short"})} ${B1(L,C)}`}function R5(L,C){return T1(L,C*P1,{hour:"numeric",timeZone:"UTC"})}function D5(L,C){return T1(L,J3+C*D,{weekday:"short",timeZone:"UTC"})}function E5(L){let C=new Intl.Locale(L.locale.language),H=c2.indexOf(L.locale.first_weekday),V=H>=0?H:(C.getWeekInfo?.().firstDay??1)-1;return c2.map((M,r)=>(V+r)%c2.length)}var X3,Y3,c2,J3,P1,D,h2,T=n(()=>{"use strict";k();X3={comma_decimal:"en-US",decimal_comma:"de",space_comma:"fr",quote_decimal:"de-CH",none:"en-US"},Y3={12:"h12",24:"h23"},c2=["monday","tuesday","wednesday","thursday","friday","saturday","sunday"],J3=Date.UTC(2024,0,1),P1=36e5,D=24*P1,h2=new Map});var C0,F1,v1,J1=n(()=>{"use strict";Y();C0=5e3,F1=class{constructor(C){this.host=C;this.failed=!1;this.drawn=!1;this.follow=()=>{let H=this.host.isConnected&&this.drawn&&!document.hidden?this.topic():void 0;H!==this.open?.topic&&(this.close(),H!==void 0&&this.subscribe(H))};this.restart=()=>{this.close(),this.follow()};this.forget=()=>{this.open&&(this.open.stop=void 0)};C.addController(this)}hostConnected(){document.addEventListener("visibilitychange",this.follow),this.follow()}hostUpdated(){this.drawn=!0,this.follow()}hostDisconnected(){document.removeEventListener("visibilitychange",this.follow),this.follow()}close(){this.connection?.removeEventListener("disconnected",this.forget),this.connection?.removeEventListener("ready",this.restart),clearTimeout(this.open?.retry),this.open?.stop?.().catch(()=>{}),this.open=void 0}async subscribe(C){let H=this.open={topic:C},V=this.connection=this.host.hass.connection;V.addEventListener("disconnected",this.forget),V.addEventListener("ready",this.restart);let M=!0,r=e=>{this.open===H&&(this.receive(e,M),M=this.failed=!1,this.host.redraw())};try{H.stop=await V.subscribeMessage(r,this.request(),{resubscribe:!1}),this.open!==H&&await H.stop()}catch{if(this.open!==H)return;H.retry=window.setTimeout(this.restart,C0),this.failed=!0,this.host.redraw()}}},v1=class extends F1{constructor(H,V=()=>({})){super(H);this.filter=V;this.zones=[];this.byId=new Map}get status(){return this.failed||this.running===!1?"not_running":this.running?"running":"loading"}topic(){let H=this.filter();return H&&JSON.stringify(H)}request(){return{type:`${w}/subscribe`,...this.filter()}}receive({running:H,zones:V},M){M&&this.byId.clear();for(let[r,e]of Object.entries(V))e?this.byId.set(r,e):this.byId.delete(r);this.running=H,this.zones=[...this.byId.values()]}}});function g(L){return A`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${L} /></svg>`}function p1(L,C,H){return A`<button
    type="button"
    class="round"
    aria-label=${C}
    title=${C}
    @click=${H}
  >
    ${g(L)}
  </button>`}function C2(L){let C=(L.people??1)>1?R2:D1,H=L.occupied===null?Q2:E1;return A`<span class="badge ${L.occupied?"occupied":""}">
    ${g(L.occupied?C:H)}
  </span>`}function H2(L,C){return C.occupied?C.people?T5(L,C.people):i("occupied"):i(C.occupied===null?"unknown":"empty")}function V2(L){return L.attention.map(C=>A`<span class="flag">${g(H0[C])}${i(C)}</span>`)}function C1(...L){return L.filter(Boolean).join(" \xB7 ")}var H0,B,E=n(()=>{"use strict";K();y();T();k();H0={bad_air:_1,over_co2_limit:j2,conditioned_empty:J2,dead_sensor:C5,device_fault:D2,override:G2};B=s`
  :host {
    display: block;
    color: var(--primary-text-color);
    --surface: var(--ha-card-background, var(--card-background-color));
    --quiet: color-mix(in srgb, var(--primary-text-color) 7%, transparent);
  }
  *,
  ::before {
    box-sizing: border-box;
  }
  :focus-visible {
    outline: 2px solid var(--primary-color);
    outline-offset: 1px;
  }
  h1,
  h2,
  p,
  ul,
  dl,
  dd {
    margin: 0;
    padding: 0;
    font: inherit;
    list-style: none;
  }
  h2,
  .strong {
    font-weight: var(--ha-font-weight-medium, 500);
  }
  .minor {
    color: var(--secondary-text-color);
    font-size: var(--ha-font-size-s, 12px);
  }
  .clip {
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
  /* Home Assistant defines ha-card only once a page needs it. */
  .surface,
  ha-card:not(:defined) {
    display: block;
    background: var(--surface);
    border: var(--ha-card-border-width, 1px) solid var(--ha-card-border-color, var(--divider-color));
    border-radius: var(--ha-card-border-radius, 12px);
    box-shadow: var(--ha-card-box-shadow, none);
  }
  .icon {
    flex: none;
    width: 20px;
    height: 20px;
    fill: currentColor;
  }
  .badge {
    --tone: var(--state-inactive-color, var(--disabled-color));
    display: grid;
    flex: none;
    place-items: center;
    width: 36px;
    height: 36px;
    border-radius: 50%;
    color: var(--tone);
    background: color-mix(in srgb, var(--tone) 20%, transparent);
  }
  .badge .icon {
    width: 24px;
    height: 24px;
  }
  .badge.occupied {
    --tone: var(--primary-color);
  }
  .flags {
    display: flex;
    flex-wrap: wrap;
    gap: 4px;
  }
  .flag {
    display: inline-flex;
    align-items: center;
    gap: 4px;
    padding: 2px 8px;
    border-radius: 12px;
    font-size: var(--ha-font-size-s, 12px);
    background: color-mix(in srgb, var(--warning-color) 22%, transparent);
  }
  .flag .icon {
    width: 14px;
    height: 14px;
  }
  .notice {
    display: grid;
    justify-items: center;
    gap: 12px;
    padding: 24px 16px;
    text-align: center;
    color: var(--secondary-text-color);
  }
  button,
  input,
  select,
  a {
    font: inherit;
    color: var(--primary-text-color);
  }
  button {
    padding: 0;
    border: 0;
    background: none;
    text-align: start;
    cursor: pointer;
  }
  .action,
  .round {
    display: inline-flex;
    align-items: center;
    justify-content: center;
    gap: 6px;
    min-height: 40px;
    border-radius: 12px;
  }
  .action {
    padding: 0 12px;
    background: var(--quiet);
    font-weight: var(--ha-font-weight-medium, 500);
    text-align: center;
    text-decoration: none;
  }
  .action.main {
    background: color-mix(in srgb, var(--primary-color) 25%, transparent);
  }
  .round {
    flex: none;
    width: 40px;
  }
  .action:hover,
  .round:hover {
    box-shadow: inset 0 0 0 40px var(--quiet);
  }
  label {
    display: grid;
    gap: 2px;
    min-width: 0;
  }
  input,
  select {
    width: 100%;
    height: 40px;
    padding: 0 10px;
    border: 1px solid var(--outline-color, var(--divider-color));
    border-radius: 12px;
    background: var(--card-background-color);
  }
  @media (forced-colors: active) {
    .action,
    .flag {
      border: 1px solid;
    }
  }
`});function N5(L){return{device_id:Object.values(L.devices).find(({model:H,identifiers:V})=>H===_5&&V.some(([M])=>M===w))?.id}}function W5(){(window.customCards??=[]).push({type:f2,name:i("card_name"),description:i("card_description"),preview:!0})}var f2,_5,V0,$5,I5=n(()=>{"use strict";Y();k();f2="occupancy-ml-zone-card",_5="Zone",V0=["hide_timeline","hide_corrections","hide_evidence","hide_picture"],$5={schema:[{name:"device_id",required:!0,selector:{device:{filter:{integration:w,model:_5}}}},{name:"name",selector:{text:{}}},...V0.map(L=>({name:L,selector:{boolean:{}}}))],computeLabel:({name:L})=>i(L)}});var G,x1,H1,L2=n(()=>{G={ATTRIBUTE:1,CHILD:2,PROPERTY:3,BOOLEAN_ATTRIBUTE:4,EVENT:5,ELEMENT:6},x1=L=>(...C)=>({_$litDirective$:L,values:C}),H1=class{constructor(C){}get _$AU(){return this._$AM._$AU}_$AT(C,H,V){this._$Ct=C,this._$AM=H,this._$Ci=V}_$AS(C,H){return this.update(C,H)}update(C,H){return this.render(...H)}}});var L0,U5,Q5,G5,Z1,V1,M0,M2,z5,r2,g2=n(()=>{q();({I:L0}=u5),U5=L=>L,Q5=L=>L.strings===void 0,G5=()=>document.createComment(""),Z1=(L,C,H)=>{let V=L._$AA.parentNode,M=C===void 0?L._$AB:C._$AA;if(H===void 0){let r=V.insertBefore(G5(),M),e=V.insertBefore(G5(),M);H=new L0(r,e,L,L.options)}else{let r=H._$AB.nextSibling,e=H._$AM,t=e!==L;if(t){let o;H._$AQ?.(L),H._$AM=L,H._$AP!==void 0&&(o=L._$AU)!==e._$AU&&H._$AP(o)}if(r!==M||t){let o=H._$AA;for(;o!==r;){let p=U5(o).nextSibling;U5(V).insertBefore(o,M),o=p}}}return H},V1=(L,C,H=L)=>(L._$AI(C,H),L),M0={},M2=(L,C=M0)=>L._$AH=C,z5=L=>L._$AH,r2=L=>{L._$AR(),L._$AA.remove()}});var s1,K5=n(()=>{q();L2();g2();s1=x1(class extends H1{constructor(L){if(super(L),L.type!==G.PROPERTY&&L.type!==G.ATTRIBUTE&&L.type!==G.BOOLEAN_ATTRIBUTE)throw Error("The `live` directive is not allowed on child or event bindings");if(!Q5(L))throw Error("`live` bindings can only contain a single expression")}render(L){return L}update(L,[C]){if(C===f||C===d)return C;let H=L.element,V=L.name;if(L.type===G.PROPERTY){if(C===H[V])return f}else if(L.type===G.BOOLEAN_ATTRIBUTE){if(!!C===H.hasAttribute(V))return f}else if(L.type===G.ATTRIBUTE&&H.getAttribute(V)===C+"")return f;return M2(L),C}})});var k2=n(()=>{K5()});function q5(L,C,H,V){let{co2_ppm:M,co2_limit_ppm:r}=C,e=M===null?[]:[{minutes:0,value:M,low:M,high:M},...C.co2_forecast],t=[...H.filter(isFinite),...e.flatMap(({low:S,high:R})=>[S,R])],o=Math.min(r0,...t),p=Math.max(r*e0,...t),m=S=>(2+96*(p-S)/(p-o)).toFixed(1),a=H.map((S,R)=>{let R1=isFinite(H[R-1]??NaN)?"L":"M",T3=(V*R/(H.length-1)).toFixed(2);return isFinite(S)?`${R1}${T3},${m(S)}`:""}),v=e.at(-1)?.minutes||1,x=S=>e.map(R=>`${V+(100-V)*R.minutes/v},${m(R[S])}`),Z=[...x("high"),...x("low").reverse()];return A`<div class="chart">
    <svg viewBox="0 0 100 100" preserveAspectRatio="none">
      <path class="limit" d="M0,${m(r)}H100" />
      <polygon points=${Z.join(" ")} />
      <polyline points=${x("value").join(" ")} />
      <path d=${a.join("")} />
    </svg>
    <span class="minor" style="top: ${m(r)}%">${i("limit",{n:O(L,r)})}</span>
  </div>`}var r0,e0,j5,X5=n(()=>{"use strict";y();T();k();r0=400,e0=1.2;j5=s`
  .chart {
    position: relative;
    height: 80px;
    border-bottom: 1px solid var(--divider-color);
    --line: var(--teal-color);
  }
  .chart svg {
    display: block;
    width: 100%;
    height: 100%;
  }
  .chart svg * {
    fill: none;
    stroke: var(--line);
    stroke-width: 2;
    stroke-linejoin: round;
    vector-effect: non-scaling-stroke;
  }
  .chart svg polygon {
    fill: var(--line);
    fill-opacity: 0.22;
    stroke: none;
  }
  .chart svg polyline {
    stroke-dasharray: 4 3;
  }
  .chart svg .limit {
    stroke: var(--error-color);
    stroke-width: 1;
    stroke-dasharray: 2 3;
  }
  .chart span {
    position: absolute;
    translate: 0 -100%;
    font-size: 11px;
  }
`});function y2(L,C,H){let V=L.flatMap((e,t)=>e.map(o=>({...o,index:t}))).sort((e,t)=>e.at-t.at),M=[],r=[];return V.forEach(({at:e,state:t,index:o},p)=>{M[o]=t;let m=H(M),a=Math.max(e,C.start),v=Math.min(V[p+1]?.at??1/0,C.end);if(!m||v<=a)return;let x=r.at(-1);x?.kind===m&&x.end===a?x.end=v:r.push({start:a,end:v,kind:m})}),r}function Y5(L,{start:C,end:H},V){let M=0;return Array.from({length:V+1},(r,e)=>{for(;(L[M]?.at??1/0)<=C+(H-C)*e/V;)M++;return parseFloat(L[M-1]?.state??"")})}var e2,J5=n(()=>{"use strict";T();J1();e2=class extends F1{constructor(H,V){super(H);this.entityIds=V;this.changes=new Map}of(H){return this.changes.get(H??"")??[]}topic(){return this.entityIds().join()||void 0}request(){return{type:"history/stream",entity_ids:this.entityIds(),start_time:new Date(Date.now()-D).toISOString(),minimal_response:!0,no_attributes:!0}}receive({states:H},V){V&&this.changes.clear();let M=Date.now()-D;for(let[r,e]of Object.entries(H)){let t=this.of(r).concat(e.map(({s:p,lu:m})=>({at:m*1e3,state:p}))),o=t.findIndex((p,m)=>(t[m+1]?.at??1/0)>M);this.changes.set(r,t.slice(o))}}}});function m0([L]){if(L!=="off")return L==="on"?"occupied":"unknown"}function n0([L,...C]){if(d0.includes(L??""))return C.includes("on")?"setback":"setback_advised"}var P,t0,i0,o0,A0,a0,d0,p0,L1,b2=n(()=>{"use strict";y();I();X();T();E();k();X5();J5();P=P1/4,t0=6e4,i0=80,o0=288,A0=6e4,a0=6,d0=["standby","unoccupied","night"],p0=["occupancy","mode","thermostat_control","bacnet_control","reading_co2_ppm"];L1=class extends h{constructor(){super(...arguments);this.pickable=!1;this.history=new e2(this,()=>p0.flatMap(H=>this.zone.entities[H]??[]));this.shown={start:0,end:0}}connectedCallback(){super.connectedCallback(),this.clock=window.setInterval(()=>this.redraw(),t0)}disconnectedCallback(){super.disconnectedCallback(),clearInterval(this.clock)}willUpdate(){let H=this.series("occupancy"),V=Math.max(Date.now(),H.at(-1)?.at??0),M=Math.ceil((V-(H[0]?.at??0))/P)*P;this.shown={start:V-Math.min(Math.max(M,P),D),end:V}}series(H){return this.history.of(this.zone.entities[H])}get pastWidth(){return this.zone.co2_forecast.length?i0:100}render(){if(this.history.failed)return A`<p class="minor">${i("no_history")}</p>`;let{hass:H,zone:V,shown:M,pastWidth:r}=this,e=[{at:0,state:"unknown"},...this.series("occupancy")],t=y2([e],M,m0),o=["mode","thermostat_control","bacnet_control"].map(Z=>this.series(Z)),p=y2(o,M,n0),m=V.co2_ppm!==null||V.entities.reading_co2_ppm,a=Y5(this.series("reading_co2_ppm"),M,o0),v=V.co2_forecast.at(-1)?.minutes,x=[...t,...p].filter(({start:Z,end:S})=>S-Z>=A0).map(({kind:Z})=>Z);return A`<div class="timeline" role="img" aria-label=${this.describe(t,p)}>
      <div class="names minor">
        ${m?A`<span class="tall">${i("co2")}</span>`:d}
        <span>${i("occupied")}</span>
        <span>${i("setback")}</span>
      </div>
      <div class="plot" style="--past: ${r}%">
        ${m?q5(H,V,a,r):d}
        <div class="lane">${t.map(Z=>this.bar(Z))}</div>
        <div class="lane">${p.map(Z=>this.bar(Z))}</div>
        <div
          class="past ${this.pickable?"pickable":""}"
          @pointerdown=${this.startDrag}
          @pointermove=${this.drag}
          @lostpointercapture=${this.endDrag}
        >
          ${this.picked?this.bar({...this.picked,kind:"picked"}):d}
        </div>
      </div>
      <div class="axis minor" style="--past: ${r}%">
        <span>${B1(H,M.start)}</span>
        <span class="middle">${B1(H,(M.start+M.end)/2)}</span>
        <span class=${v?"now":"last"}>${i("now")}</span>
        ${v?A`<span class="last">+${a1(H,v/60)}</span>`:d}
      </div>
      <div class="key minor">
        ${["unknown","setback_advised"].filter(Z=>x.includes(Z)).map(Z=>A`<span><i class=${Z}></i>${i(Z)}</span>`)}
      </div>
    </div>`}bar({start:H,end:V,kind:M}){let r=e=>Math.max(100*(e-this.shown.start)/(this.shown.end-this.shown.start),0);return A`<i class=${M} style="left: ${r(H)}%; right: ${100-r(V)}%"></i>`}describe(H,V){let{hass:M}=this,r=(p,m)=>a1(M,p.reduce((a,v)=>a+(v.kind===m?v.end-v.start:0),0)/P1),e=i("timeline",{time:l1(M,this.shown.start),occupied:r(H,"occupied"),setback:r(V,"setback")}),t=this.zone.co2_forecast.at(-1);if(!t)return e;let o={minutes:t.minutes,low:d1(M,t.low),high:d1(M,t.high)};return`${e} ${i("timeline_forecast",o)}`}startDrag(H){!this.pickable||H.button!==0||(this.dragStartPx=H.clientX,H.currentTarget.setPointerCapture(H.pointerId))}drag(H){let V=this.dragStartPx;if(V===void 0||Math.abs(H.clientX-V)<a0)return;let{left:M,width:r}=H.currentTarget.getBoundingClientRect(),{start:e,end:t}=this.shown,o=a=>(e+(t-e)*Math.min(Math.max((a-M)/r,0),1))/P,p=Math.floor(o(Math.min(V,H.clientX))),m=Math.max(Math.ceil(o(Math.max(V,H.clientX))),p+1);this.fire("period-picked",{start:p*P,end:m*P})}endDrag(){this.dragStartPx=void 0}};L1.styles=[B,j5,s`
      .timeline {
        display: grid;
        grid-template-columns: auto minmax(0, 1fr);
        column-gap: 8px;
        direction: ltr;
        user-select: none;
      }
      .names,
      .plot {
        position: relative;
        display: grid;
        gap: 4px;
        line-height: 14px;
      }
      .tall {
        height: 80px;
        line-height: 80px;
      }
      .lane {
        position: relative;
        width: var(--past);
        height: 14px;
        overflow: hidden;
        border-radius: 4px;
        background: var(--quiet);
      }
      .plot i {
        position: absolute;
        top: 0;
        bottom: 0;
        min-width: 1px;
      }
      i {
        forced-color-adjust: none;
      }
      .occupied {
        background: var(--primary-color);
      }
      .setback {
        background: var(--green-color);
      }
      .unknown {
        background: repeating-linear-gradient(45deg, var(--disabled-color) 0 2px, #0000 0 5px);
      }
      .setback_advised {
        background: repeating-linear-gradient(-45deg, var(--green-color) 0 2px, #0000 0 5px);
      }
      .past {
        position: absolute;
        inset: 0 auto 0 0;
        width: var(--past);
        overflow: hidden;
        border-right: 1px solid var(--secondary-text-color);
      }
      .pickable {
        cursor: crosshair;
        touch-action: pan-y;
      }
      .picked {
        border-inline: 2px solid var(--primary-color);
        background: color-mix(in srgb, var(--primary-color) 18%, transparent);
      }
      .axis {
        position: relative;
        grid-column: 2;
        height: 20px;
        container-type: inline-size;
      }
      .axis span {
        position: absolute;
        top: 2px;
        white-space: nowrap;
      }
      .middle {
        left: calc(var(--past) / 2);
        translate: -50%;
      }
      .now {
        right: calc(100% - var(--past));
      }
      .last {
        right: 0;
      }
      @container (width < 230px) {
        .middle {
          display: none;
        }
      }
      .key,
      .key span {
        display: flex;
        grid-column: 2;
        flex-wrap: wrap;
        align-items: center;
        column-gap: 4px;
      }
      .key {
        column-gap: 12px;
      }
      .key i {
        width: 14px;
        height: 10px;
      }
    `],l([u({attribute:!1})],L1.prototype,"zone",2),l([u({attribute:!1})],L1.prototype,"picked",2),l([u({attribute:!1})],L1.prototype,"pickable",2),L1=l([b("occupancy-ml-timeline")],L1)});var C3,l0,w2,Q,H3=n(()=>{"use strict";K();y();I();k2();X();T();Y();E();k();b2();C3=1e3,l0=8e3,w2=1e4,Q=class extends h{constructor(){super(...arguments);this.status="";this.dropCount=()=>{clearTimeout(this.settling),this.typed=void 0};this.undo=()=>this.press("undo_correction","undone");this.openPast=async()=>{let H=Math.ceil(Date.now()/P)*P;await this.pick({start:H-4*P,end:H},"select")};this.closePast=()=>this.pick(void 0,".opener button")}render(){return A`${this.picked?this.pastForm(this.picked):this.presentRow()}
      <p class="minor" role="status">${this.status}</p>`}presentRow(){let H=this.typed??this.zone.people,V=(M,r)=>this.zone.entities[M]?A`<button class="action" @click=${()=>this.press(M,"corrected")}>
            ${g(r)}${y1(this.hass,`button.${M}.name`)}
          </button>`:d;return A`<div class="row">
      ${V("someone_here",D1)} ${V("nobody_here",E1)}
      <div class="tools">
        <div class="stepper">
          ${p1(q2,i("fewer"),()=>this.setCount((H??0)-1))}
          <input
            type="number"
            min="0"
            max=${w2}
            aria-label=${i("count")}
            .value=${String(H??"")}
            @input=${this.typeCount}
          />
          ${p1(X2,i("more"),()=>this.setCount((H??0)+1))}
        </div>
        <span class="opener">${p1(z2,i("correct_past"),this.openPast)}</span>
        ${this.zone.entities.undo_correction?p1(L5,y1(this.hass,"button.undo_correction.name"),this.undo):d}
      </div>
    </div>`}pastForm(H){let V=Date.now(),M=Math.ceil(V/P)*P,r=Array.from({length:D/P+2},(t,o)=>M-o*P),e=(t,o,p)=>A`<label>
        <span class="minor">${i(o)}</span>
        <select
          @change=${({target:m})=>this.fire("period-picked",{...H,[t]:+m.value})}
        >
          ${r.filter(p).reverse().map(m=>A`<option value=${m} .selected=${s1(m===H[t])}>
                  ${m>V?i("now"):l1(this.hass,m)}
                </option>`)}
        </select>
      </label>`;return A`<form aria-label=${i("correct_past")} @submit=${this.savePast}>
      ${e("start","from",t=>t<H.end)}
      ${e("end","to",t=>t>H.start)}
      <label>
        <span class="minor">${i("count")}</span>
        <input name="count" type="number" min="0" max=${w2} required />
      </label>
      <div class="buttons">
        <button type="button" class="action" @click=${this.closePast}>${i("cancel")}</button>
        <button class="action main">${i("save")}</button>
      </div>
    </form>`}typeCount(H){let V=H.target;clearTimeout(this.settling),V.value&&V.validity.valid&&this.setCount(V.valueAsNumber)}setCount(H){let V=this.typed=Math.min(Math.max(H,0),w2);clearTimeout(this.settling),this.settling=window.setTimeout(()=>{this.correct({count:V},"corrected").then(()=>{this.typed===V&&(this.settling=window.setTimeout(this.dropCount,C3))})},C3)}async pick(H,V){this.picked=H,this.fire("period-picked",H),await this.updateComplete,this.renderRoot.querySelector(V)?.focus()}async savePast(H){if(H.preventDefault(),!this.picked)return;let{start:V,end:M}=this.picked,r={count:Number(new FormData(H.target).get("count")),start:new Date(V).toISOString(),...M<Date.now()&&{end:new Date(M).toISOString()}};await this.correct(r,"corrected_past")&&await this.closePast()}correct(H,V){return this.call(w,"correct",{device_id:this.zone.device_id,...H},V)}press(H,V){return this.dropCount(),this.call("button","press",{entity_id:this.zone.entities[H]},V)}async call(H,V,M,r){clearTimeout(this.fading);try{return await this.hass.callWS({type:"call_service",domain:H,service:V,service_data:M}),this.status=i(r),!0}catch(e){return this.status=b1(e),!1}finally{this.fading=window.setTimeout(()=>this.status="",l0)}}};Q.styles=[B,s`
      form,
      .row,
      .tools,
      .buttons {
        display: flex;
        flex-wrap: wrap;
        gap: 8px;
      }
      .row > .action {
        flex: 1 1 140px;
        padding: 0 8px;
      }
      .tools {
        flex: 1 1 220px;
      }
      .tools .round {
        background: var(--quiet);
      }
      .stepper {
        display: flex;
        flex: 1 1 120px;
        border-radius: 12px;
        background: var(--quiet);
      }
      .stepper .round,
      .stepper input {
        border: 0;
        background: none;
      }
      .stepper input {
        flex: 1;
        width: 0;
        padding: 0;
        font-weight: var(--ha-font-weight-medium, 500);
        text-align: center;
        appearance: textfield;
      }
      .stepper input::-webkit-inner-spin-button {
        appearance: none;
      }
      label {
        flex: 2 1 110px;
      }
      label:last-of-type {
        flex: 1 1 60px;
      }
      .buttons {
        width: 100%;
        justify-content: end;
      }
      p:not(:empty) {
        margin-top: 6px;
      }
    `],l([u({attribute:!1})],Q.prototype,"zone",2),l([u({attribute:!1})],Q.prototype,"picked",2),l([c()],Q.prototype,"typed",2),l([c()],Q.prototype,"status",2),Q=l([b("occupancy-ml-corrections")],Q)});function t2({silent:L,trust:C}){return L||C<x0}function Z0(L){return t2(L)?L.silent?"silent":"distrusted":L.weight?L.weight>0?"speaks_for":"speaks_against":"neutral"}function s0(L,C){let H=50*Math.min(Math.abs(C.weight)/v0,1);return A`<li>
    <span class="words">
      <span class="clip">${S2(L,C.role)}</span>
      <span class="minor clip" title=${C.sensor}>${C.sensor}</span>
    </span>
    <span class="scale">
      <span class=${C.weight>0?"for":"against"} style="width: ${H}%"></span>
    </span>
    <span class="verdict ${t2(C)?"flag":"minor"}">${i(Z0(C))}</span>
  </li>`}function V3(L,C){let H=C.evidence.filter(t2).length,V=e=>t2(e)?Number.MAX_VALUE:Math.abs(e.weight),M=C.evidence.toSorted((e,t)=>V(t)-V(e)),r=C.most_helpful&&i("would_help",{role:S2(L,C.most_helpful)});return A`<details>
    <summary>
      <span class="strong">${i("why")}</span>
      <span class="minor">${H?i("sensors_in_trouble",{n:H}):d}</span>
      ${g($2)}
    </summary>
    <ul>
      ${M.map(e=>s0(L,e))}
    </ul>
    <p class="minor">${M.length?r:i("no_evidence")}</p>
  </details>`}var v0,x0,L3,M3=n(()=>{"use strict";K();y();E();k();v0=4,x0=.5;L3=s`
  details {
    margin: 0 -16px -16px;
    padding: 0 16px;
    border-top: 1px solid var(--divider-color);
  }
  details[open] {
    padding-bottom: 12px;
  }
  summary {
    display: flex;
    align-items: center;
    gap: 8px;
    min-height: 44px;
    cursor: pointer;
    list-style: none;
  }
  summary::-webkit-details-marker {
    display: none;
  }
  summary .icon {
    margin-inline-start: auto;
  }
  [open] summary .icon {
    rotate: 180deg;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 22% 76px;
    align-items: center;
    gap: 8px;
    padding-bottom: 8px;
  }
  .verdict {
    justify-self: end;
  }
  .scale {
    position: relative;
    height: 8px;
    border-radius: 4px;
    background: var(--quiet);
  }
  .scale::before {
    content: "";
    position: absolute;
    inset: -3px auto -3px 50%;
    border-left: 1px solid var(--secondary-text-color);
  }
  .scale span {
    position: absolute;
    height: 100%;
  }
  .for {
    left: 50%;
    border-radius: 0 4px 4px 0;
    background: var(--primary-color);
  }
  .against {
    right: 50%;
    border-radius: 4px 0 0 4px;
    background: var(--secondary-text-color);
  }
`});function r3(L,C,H){let{people_low:V,people_high:M}=C,r=C.occupied&&V!==null&&M!==null&&V!==M?i("likely",{low:O(L,V),high:O(L,M)}):d;return A`<div class="heading">
    ${C2(C)}
    <div class="words">
      <h2>${H}</h2>
      <p class="minor">${J(L,"reason",C.reason)}</p>
    </div>
    <div class="presence">
      <p class="strong">${H2(L,C)}</p>
      <p class="minor">${r}</p>
    </div>
  </div>`}function e3(L,C,H,V){let[M,...r]=H.filter(Boolean);return A`<button class="fact ${L}" @click=${V}>
    ${g(C)}
    <span class="words">
      <span class="strong">${M}</span>
      ${r.map(e=>A`<span class="minor">${e}</span>`)}
    </span>
  </button>`}function t3(L,C,H){if(!C.air&&!C.entities.air_quality)return d;let V=C.open_for_min,M=C.ventilate&&(V?i("ventilate_for",{minutes:V}):i("ventilate")),r=C.air_cause&&j1(L,"air_quality","cause",C.air_cause);return e3(C.air??"",M?M5:_1,[C.air?i("air",{grade:J(L,"air_quality",C.air)}):i("no_air_reading"),C.co2_ppm===null?"":`${i("co2")} ${d1(L,C.co2_ppm)}`,M||(r?i("caused_by",{cause:r}):"")],()=>H("air_quality"))}function i3(L,C,H){let V=j1(L,"mode","reason",C.mode_reason),M=[C.heating_c,C.cooling_c].flatMap(t=>t===null?[]:F5(L,t)).join(" \u2013 "),e=!["released","following"].includes(C.device_status)?J(L,"control_status",C.device_status):!C.followed&&C.mode!==null&&i("advice_only");return e3(C.action??"",C.action?u0[C.action]:V5,[C.mode?C1(J(L,"mode",C.mode),M):i("no_control"),C.next_change?i("until",{reason:V,time:l1(L,C.next_change*1e3)}):V,C1(C.action&&i(C.action),e)],()=>H("mode"))}var u0,o3,A3=n(()=>{"use strict";K();y();T();E();k();u0={heating:U2,cooling:H5};o3=s`
  .heading {
    display: flex;
    align-items: center;
    gap: 10px;
  }
  .words {
    display: grid;
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
    line-height: 1.35;
  }
  h2,
  .presence .strong {
    font-size: var(--ha-font-size-l, 16px);
  }
  .presence {
    text-align: end;
    line-height: 1.35;
  }
  @container (width < 260px) {
    .heading {
      flex-wrap: wrap;
    }
    .presence {
      width: 100%;
      text-align: start;
    }
  }
  .facts {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(150px, 100%), 1fr));
    gap: 8px;
  }
  .fact {
    display: flex;
    align-items: start;
    gap: 8px;
    padding: 10px;
    border-radius: 12px;
    background: color-mix(in srgb, var(--primary-text-color) 4%, transparent);
  }
  .fact .icon {
    color: var(--tone, var(--state-icon-color));
  }
  .good {
    --tone: var(--success-color);
  }
  .moderate {
    --tone: var(--warning-color);
  }
  .poor,
  .bad {
    --tone: var(--error-color);
  }
  .heating {
    --tone: var(--state-climate-heat-color);
  }
  .cooling {
    --tone: var(--state-climate-cool-color);
  }
`});var S0,c0,z,a3=n(()=>{"use strict";y();I();X();T();J1();E();k();I5();H3();M3();A3();b2();S0=9,c0=.05,z=class extends h{constructor(){super(...arguments);this.config={};this.feed=new v1(this,()=>{let{device_id:H}=this.config;return H?{device_id:H}:void 0})}setConfig(H){if(typeof(H.device_id??"")!="string")throw new Error(i("pick_zone"));this.config=H,this.picked=void 0}getCardSize(){return Math.ceil(this.offsetHeight/50)||S0}getGridOptions(){return{columns:12,min_columns:6,rows:"auto"}}get zone(){return this.feed.zones.find(({device_id:H})=>H===this.config.device_id)}pictureState(H){return this.config.hide_picture?void 0:H.states[this.zone?.entities.heat_map??""]}dependsOn(H){return[...super.dependsOn(H),this.pictureState(H)]}render(){let{zone:H}=this;return A`<ha-card>
      ${H?this.content(H):A`<p class="notice">${i(this.absence())}</p>`}
    </ha-card>`}absence(){let{status:H,zones:V}=this.feed;return this.config.device_id?H!=="running"?H:V.length?"loading":"zone_gone":"pick_zone"}content(H){let{hass:V,config:M,picked:r}=this,e=H.can_correct&&!M.hide_corrections,t=p=>this.fire("hass-more-info",{entityId:H.entities[p]}),o=this.hint(H);return A`<div class="content" @period-picked=${this.pick}>
      ${r3(V,H,M.name||H.name)}
      ${H.attention.length?A`<div class="flags">${V2(H)}</div>`:d}
      <div class="facts">${t3(V,H,t)}${i3(V,H,t)}</div>
      ${o?A`<p class="minor">${o}</p>`:d}
      ${M.hide_timeline?d:A`<occupancy-ml-timeline
              .hass=${V}
              .zone=${H}
              .picked=${r}
              .pickable=${e}
            ></occupancy-ml-timeline>`}
      ${e?A`<occupancy-ml-corrections
              .hass=${V}
              .zone=${H}
              .picked=${r}
            ></occupancy-ml-corrections>`:d}
      ${this.picture(H)} ${M.hide_evidence?d:V3(V,H)}
    </div>`}hint({occupied:H,learned:V}){return H===null?i("unknown_help"):V<c0?i("just_added"):V<1?i("learning",{share:U(this.hass,V)}):void 0}picture(H){let V=this.pictureState(this.hass),M=V?.attributes.entity_picture;if(!M||isNaN(Date.parse(V.state)))return d;let r=this.hass.hassUrl(`${M}&state=${encodeURIComponent(V.state)}`);return A`<img src=${r} alt=${i("heat_picture",{zone:H.name})} />`}pick(H){H.stopPropagation(),this.picked=H.detail??void 0}};z.getConfigForm=()=>$5,z.getStubConfig=N5,z.styles=[B,o3,L3,s`
      :host,
      ha-card {
        height: 100%;
      }
      ha-card {
        overflow: hidden auto;
      }
      .content {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 12px;
        container-type: inline-size;
        padding: 16px;
      }
      img {
        justify-self: center;
        width: min(100%, 280px);
        border-radius: 8px;
      }
    `],l([u({attribute:!1})],z.prototype,"config",2),l([c()],z.prototype,"picked",2),z=l([b(f2)],z);W5()});var h0,d3,p3=n(()=>{q();L2();h0={},d3=x1(class extends H1{constructor(){super(...arguments),this.ot=h0}render(L,C){return C()}update(L,[C,H]){if(Array.isArray(C)){if(Array.isArray(this.ot)&&this.ot.length===C.length&&C.every((V,M)=>V===this.ot[M]))return f}else if(this.ot===C)return f;return this.ot=Array.isArray(C)?Array.from(C):C,this.render(C,H)}})});var m3=n(()=>{p3()});var n3,B2,l3=n(()=>{q();L2();g2();n3=(L,C,H)=>{let V=new Map;for(let M=C;M<=H;M++)V.set(L[M],M);return V},B2=x1(class extends H1{constructor(L){if(super(L),L.type!==G.CHILD)throw Error("repeat() can only be used in text expressions")}dt(L,C,H){let V;H===void 0?H=C:C!==void 0&&(V=C);let M=[],r=[],e=0;for(let t of L)M[e]=V?V(t,e):e,r[e]=H(t,e),e++;return{values:r,keys:M}}render(L,C,H){return this.dt(L,C,H).values}update(L,[C,H,V]){let M=z5(L),{values:r,keys:e}=this.dt(C,H,V);if(!Array.isArray(M))return this.ut=e,r;let t=this.ut??=[],o=[],p,m,a=0,v=M.length-1,x=0,Z=r.length-1;for(;a<=v&&x<=Z;)if(M[a]===null)a++;else if(M[v]===null)v--;else if(t[a]===e[x])o[x]=V1(M[a],r[x]),a++,x++;else if(t[v]===e[Z])o[Z]=V1(M[v],r[Z]),v--,Z--;else if(t[a]===e[Z])o[Z]=V1(M[a],r[Z]),Z1(L,o[Z+1],M[a]),a++,Z--;else if(t[v]===e[x])o[x]=V1(M[v],r[x]),Z1(L,M[a],M[v]),v--,x++;else if(p===void 0&&(p=n3(e,x,Z),m=n3(t,a,v)),p.has(t[a]))if(p.has(t[v])){let S=m.get(e[x]),R=S!==void 0?M[S]:null;if(R===null){let R1=Z1(L,M[a]);V1(R1,r[x]),o[x]=R1}else o[x]=V1(R,r[x]),Z1(L,M[a],R),M[S]=null;x++}else r2(M[v]),v--;else r2(M[a]),a++;for(;x<=Z;){let S=Z1(L,o[Z+1]);V1(S,r[x]),o[x++]=S}for(;a<=v;){let S=M[a++];S!==null&&r2(S)}return this.ut=e,M2(L,o),f}})});var v3=n(()=>{l3()});function i2(L){let C=L?.attention[0];return C?u2.indexOf(C):u2.length+(L?.occupied===null?0:1)}function x3(L,C){let{compare:H}=new Intl.Collator(C,{numeric:!0}),V=new Map;for(let M of L.toSorted((r,e)=>i2(r)-i2(e)||H(r.name,e.name))){let r=V.get(M.floor?.id)??{floor:M.floor,zones:[]};V.set(M.floor?.id,r),r.zones.push(M)}return[...V.values()].sort((M,r)=>i2(M.zones[0])-i2(r.zones[0])||+!M.floor-+!r.floor||(M.floor?.level??0)-(r.floor?.level??0)||H(M.floor?.name??"",r.floor?.name??""))}var Z3=n(()=>{"use strict";Y()});function s3(L){return L.normalize("NFD").replace(/\p{M}/gu,"").toLowerCase()}function u3(L){let C=L.filter(H=>H.occupied).length;return i("overview",{occupied:C,zones:L.length})}var M1,S3=n(()=>{"use strict";K();y();I();m3();v3();X();T();E();k();Z3();M1=class extends h{constructor(){super(...arguments);this.zones=[];this.search="";this.onlyTroubled=!1}render(){let{zones:H}=this,V=s3(this.search).split(/\s+/),M=H.filter(t=>t.attention.length),r=(this.onlyTroubled?M:H).filter(t=>{let o=t.attention.map(m=>i(m)),p=s3([t.name,t.floor?.name,...o].join(" "));return V.every(m=>p.includes(m))}),e=H.some(t=>t.floor);return A`<div class="top">
        <div class="search">
          ${g(K2)}
          <input
            type="search"
            aria-label=${i("search")}
            placeholder=${i("search")}
            @input=${({target:t})=>this.search=t.value}
          />
        </div>
        ${M.length||this.onlyTroubled?this.troubleFilter(M.length):d}
        <p role=${this.search?"status":d}>
          ${r.length?u3(r):i("no_match")}
        </p>
      </div>
      ${B2(x3(r,this.hass.locale.language),({floor:t})=>t?.id,t=>this.floor(t,e))}`}troubleFilter(H){let V=this.onlyTroubled;return A`<button
      class="action ${V?"main":""}"
      aria-pressed=${V}
      @click=${()=>this.onlyTroubled=!V}
    >
      ${g(V?_2:E2)}${i("need_attention",{n:H})}
    </button>`}floor({floor:H,zones:V},M){let r=this.dependsOn(this.hass);return A`<section>
      ${M?A`<div class="floor">
              <h2>${H?.name??i("no_floor")}</h2>
              <span class="minor">${u3(V)}</span>
            </div>`:d}
      <ul>
        ${B2(V,e=>e.device_id,e=>d3([e,...r],()=>this.tile(e)))}
      </ul>
    </section>`}tile(H){let{hass:V}=this,M=H.air&&i("air",{grade:J(V,"air_quality",H.air)}),r=H.followed&&H.mode!=="occupied"&&H.mode;return A`<li>
      <button
        class="surface ${H.attention.length?"troubled":""}"
        @click=${()=>this.fire("zone-opened",H.device_id)}
      >
        ${C2(H)}
        <span class="words">
          <span class="strong">${H.name}</span>
          <span class="state">
            ${C1(H2(V,H),r&&J(V,"mode",r))}
          </span>
          <span class="minor"
            >${C1(M,H.co2_ppm!==null&&d1(V,H.co2_ppm))}</span
          >
          ${H.attention.length?A`<span class="flags">${V2(H)}</span>`:d}
        </span>
      </button>
    </li>`}};M1.styles=[B,s`
      .top {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        gap: 8px;
      }
      .top p {
        margin-inline-start: auto;
      }
      .search {
        position: relative;
        flex: 0 1 420px;
      }
      .search .icon {
        position: absolute;
        inset: 10px;
        color: var(--secondary-text-color);
      }
      .search input {
        padding-inline-start: 38px;
      }
      section {
        margin-top: 20px;
      }
      .floor {
        display: flex;
        align-items: baseline;
        gap: 12px;
        margin: 0 4px 8px;
        overflow-wrap: anywhere;
      }
      h2 {
        font-size: var(--ha-font-size-l, 16px);
      }
      ul {
        display: grid;
        grid-template-columns: repeat(auto-fill, minmax(min(240px, 100%), 1fr));
        gap: 8px;
      }
      button.surface {
        display: flex;
        align-items: start;
        gap: 10px;
        width: 100%;
        height: 100%;
        padding: 12px;
      }
      button.surface:hover {
        background: color-mix(in srgb, var(--primary-text-color) 4%, var(--surface));
      }
      .troubled {
        border-color: var(--warning-color);
      }
      .words {
        display: grid;
        min-width: 0;
        line-height: 1.4;
        overflow-wrap: anywhere;
      }
      .state {
        font-size: var(--ha-font-size-s, 12px);
      }
      .flags {
        margin-top: 6px;
      }
    `],l([u({attribute:!1})],M1.prototype,"zones",2),l([c()],M1.prototype,"search",2),l([c()],M1.prototype,"onlyTroubled",2),M1=l([b("occupancy-ml-building")],M1)});var O0,o2,c3=n(()=>{"use strict";O0=`
  @page { size: landscape; margin: 12mm; }
  html, body { height: auto !important; overflow: visible !important; background: #fff !important; }
  body > :not(occupancy-ml-report-sheet) { display: none !important; }
`,o2=class{constructor(C){this.sheet=C;this.added=[];this.prepare=()=>{this.tidy();let C=this.sheet()?.paperCopy();if(!C)return;let H={media:"print",textContent:O0};this.added=[Object.assign(document.createElement("style"),H),C],document.body.append(...this.added)};this.tidy=()=>{for(let C of this.added.splice(0))C.remove()}}hostConnected(){addEventListener("beforeprint",this.prepare),addEventListener("afterprint",this.tidy)}hostDisconnected(){removeEventListener("beforeprint",this.prepare),removeEventListener("afterprint",this.tidy),this.tidy()}}});function g0(L,C){if(!C)return A`<td class="none" title=${i("no_data_share")}>–</td>`;let H=C.occupied_share,V={share:U(L,H),people:O(L,C.mean_people)};return A`<td style="--share: ${H}" title=${i("week_cell",V)}>
    ${O(L,Math.round(100*H))}
  </td>`}function h3(L,C,H){let V=E5(L).map(t=>({name:D5(L,t),offset:24*t})),M=f0.map(t=>({name:R5(L,t),offset:t})),[r,e]=H?[M,V]:[V,M];return A`<table class="week" aria-label=${i("week")}>
    <thead>
      <tr>
        <th scope="col"><span class="unseen">${i(H?"hour":"day")}</span></th>
        ${e.map(({name:t})=>A`<th scope="col">${t.replace(/\s/," ")}</th>`)}
      </tr>
    </thead>
    <tbody>
      ${r.map(t=>A`<tr>
            <th scope="row">${t.name}</th>
            ${e.map(o=>g0(L,C[t.offset+o.offset]))}
          </tr>`)}
    </tbody>
  </table>`}var f0,O3,f3=n(()=>{"use strict";y();T();k();f0=Array.from({length:24},(L,C)=>C);O3=s`
  .week {
    width: 100%;
    table-layout: fixed;
    border-spacing: 2px;
    font-size: 11px;
    text-align: center;
    print-color-adjust: exact;
  }
  .week th {
    padding: 0;
    color: var(--secondary-text-color);
    font-weight: inherit;
    line-height: 1.2;
  }
  .week th:first-child {
    width: 40px;
    text-align: start;
  }
  .week td {
    height: 28px;
    padding: 0;
    border-radius: 4px;
    /* Any deeper, and the figure could not be read. */
    background: color-mix(in srgb, var(--primary-color) calc(5% + 55% * var(--share)), transparent);
  }
  .week .none {
    color: var(--secondary-text-color);
    background: none;
  }
`});function g3(L,C){let H=L[C];if(!(!C.includes("people")||H===null||!L.capacity))return H/L.capacity}var P2,k0,_,k3=n(()=>{"use strict";y();I();X();T();E();k();f3();P2=[{key:"capacity",format:O},{key:"peak_people",format:O},{key:"mean_people",format:O},{key:"people_when_occupied",format:O},{key:"occupied_share",format:U},{key:"over_co2_limit_h",format:a1},{key:"setback_h",format:a1},{key:"no_data_share",format:U}],k0=P2.filter(({key:L})=>!["capacity","people_when_occupied"].includes(L));_=class extends h{constructor(){super(...arguments);this.heading="";this.narrow=!1}paperCopy(){let{hass:H,report:V,heading:M}=this;return Object.assign(new _,{hass:H,report:V,heading:M,className:"paper"})}connectedCallback(){super.connectedCallback(),this.performUpdate()}render(){let{hass:H,report:V}=this;return A`<div class="title">
        <h2>${this.heading}</h2>
        <slot></slot>
      </div>
      ${V.week.some(Boolean)?d:A`<p class="notice">${i("no_report")}</p>`}
      <dl>${k0.map(M=>this.headline(M))}</dl>
      <section class="surface whole">
        <h2>${i("week")}</h2>
        ${h3(H,V.week,this.narrow)}
        <p class="minor">${i("no_data_key")}</p>
      </section>
      <section class="surface scrolls" tabindex="0" aria-label=${i("zones")}>
        <table class="zones">
          <thead>
            <tr>
              <th scope="col">${i("zone")}</th>
              ${P2.map(({key:M})=>A`<th scope="col">${i(M)}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${V.zones.map(M=>this.row(M))}
          </tbody>
        </table>
      </section>`}headline({key:H,format:V}){let{hass:M}=this,{total:r,zones:e}=this.report,[t,o]=[r[H],g3(r,H)],p=V===a1&&e.length>1?i("summed"):"";return o!==void 0&&(p=i("of_capacity",{share:U(M,o)})),A`<div class="surface">
      <dt class="minor">${i(H)}</dt>
      <dd class="figure">${t===null?"\u2013":V(M,t)}</dd>
      <dd class="minor">${t===null?i("not_measured"):p}</dd>
    </div>`}row(H){return A`<tr>
      <th scope="row">${H.name} <span class="minor">${H.floor}</span></th>
      ${P2.map(({key:V,format:M})=>{let[r,e]=[H[V],g3(H,V)];return A`<td>
          ${r===null?"\u2013":M(this.hass,r)}
          ${e===void 0?d:A`<span class="minor">(${U(this.hass,e)})</span>`}
        </td>`})}
    </tr>`}};_.styles=[B,O3,s`
      .title {
        display: flex;
        flex-wrap: wrap;
        align-items: center;
        justify-content: space-between;
        gap: 8px;
        margin-bottom: 12px;
      }
      .title h2 {
        font-size: var(--ha-font-size-l, 16px);
        overflow-wrap: anywhere;
      }
      dl {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(140px, 1fr));
        gap: 8px;
      }
      .surface {
        padding: 12px 16px;
      }
      .figure {
        font-size: var(--ha-font-size-2xl, 24px);
        line-height: 1.3;
      }
      section {
        margin-top: 8px;
      }
      section h2 {
        margin-bottom: 8px;
      }
      .scrolls {
        overflow-x: auto;
      }
      .zones {
        width: 100%;
        border-collapse: collapse;
        font-variant-numeric: tabular-nums;
      }
      .zones :is(th, td) {
        padding: 8px 0;
        padding-inline-start: 16px;
        font-weight: inherit;
        text-align: end;
      }
      .zones td {
        white-space: nowrap;
      }
      .zones th:first-child {
        min-width: 140px;
        padding-inline-start: 0;
        text-align: start;
        overflow-wrap: anywhere;
      }
      .zones thead {
        color: var(--secondary-text-color);
        font-size: var(--ha-font-size-s, 12px);
      }
      .zones tbody tr {
        border-top: 1px solid var(--divider-color);
      }
      tr,
      .whole {
        break-inside: avoid;
      }
      :host(.paper) {
        display: none;
        font-size: 12px;
        --primary-text-color: #000;
        --secondary-text-color: #444;
        --divider-color: #ccc;
        --ha-card-border-color: #ccc;
        --surface: #fff;
      }
      @media print {
        :host(.paper) {
          display: block;
        }
        .scrolls {
          overflow: visible;
        }
      }
    `],l([u({attribute:!1})],_.prototype,"report",2),l([u({attribute:!1})],_.prototype,"heading",2),l([u({attribute:!1})],_.prototype,"narrow",2),_=l([b("occupancy-ml-report-sheet")],_)});function T2({target:L}){return L.value}var y3,F,b3=n(()=>{"use strict";K();y();I();k2();X();T();Y();E();k();c3();k3();y3=[7,30,90,365];F=class extends h{constructor(){super();this.zones=[];this.narrow=!1;this.scope="";this.firstDay="";this.lastDay="";this.error="";this.asked="";this.addController(new o2(()=>this.renderRoot.querySelector("occupancy-ml-report-sheet")))}get query(){return{...Object.fromEntries(new URLSearchParams(this.scope)),first_day:this.firstDay,last_day:this.lastDay,time_zone:Y1(this.hass)}}willUpdate(H){super.willUpdate(H),this.hasUpdated||([this.firstDay,this.lastDay]=this.lastDays(30)),JSON.stringify(this.query)!==this.asked&&this.fetch()}lastDays(H){let V=X1(this.hass,Date.now());return[new Date(Date.parse(V)-(H-1)*D).toISOString().slice(0,10),V]}async fetch(){let H=this.asked=JSON.stringify(this.query);[this.report,this.error]=[void 0,""];try{let V=await this.hass.callWS({type:`${w}/report`,...this.query});H===this.asked&&(this.report=V)}catch(V){H===this.asked&&(this.error=b1(V))}}async download(H){let V=new URLSearchParams(this.query).toString();try{let{path:M}=await this.hass.callWS({type:"auth/sign_path",path:`/api/${w}/report/${H}.csv?${V}`}),r={href:this.hass.hassUrl(M),download:""};Object.assign(document.createElement("a"),r).click()}catch(M){this.error=b1(M)}}scopes(){let{compare:H}=new Intl.Collator(this.hass.locale.language,{numeric:!0}),V=M=>[...new Map(M)].sort((r,e)=>H(r[1],e[1]));return{floors:V(this.zones.flatMap(({floor:M})=>M?[[`floor_id=${M.id}`,M.name]]:[])),zones:V(this.zones.map(M=>[`device_id=${M.device_id}`,M.name]))}}render(){let{hass:H,report:V,firstDay:M,lastDay:r}=this,e=this.scopes(),t=new Map([...e.floors,...e.zones]).get(this.scope)??i("building");return A`<div class="controls">
        ${this.scopeChoice(e)} ${this.periodChoice()}
        ${this.dayField("from",M,o=>this.firstDay=o)}
        ${this.dayField("to",r,o=>this.lastDay=o)}
      </div>
      <div role="status">
        ${this.error||!V?A`<p class="notice">${this.error||i("loading")}</p>`:d}
      </div>
      ${V?A`<occupancy-ml-report-sheet
              .hass=${H}
              .report=${V}
              .heading=${C1(t,`${O2(H,M)} \u2013 ${O2(H,r)}`)}
              .narrow=${this.narrow}
            >
              <div class="buttons">${this.buttons()}</div>
            </occupancy-ml-report-sheet>`:d}`}scopeChoice(H){let V=([M,r])=>A`<option value=${M} .selected=${s1(M===this.scope)}>${r}</option>`;return A`<label>
      <span class="minor">${i("scope")}</span>
      <select @change=${M=>this.scope=T2(M)}>
        ${V(["",i("building")])}
        ${["floors","zones"].filter(M=>H[M].length).map(M=>A`<optgroup label=${i(M)}>${H[M].map(V)}</optgroup>`)}
      </select>
    </label>`}periodChoice(){let H=y3.find(V=>this.lastDays(V).join()===[this.firstDay,this.lastDay].join());return A`<label>
      <span class="minor">${i("period")}</span>
      <select
        @change=${V=>[this.firstDay,this.lastDay]=this.lastDays(Number(T2(V)))}
      >
        ${y3.map(V=>A`<option value=${V} .selected=${s1(V===H)}>
              ${i("last_days",{n:V})}
            </option>`)}
        <option disabled .selected=${s1(!H)}>${i("own_period")}</option>
      </select>
    </label>`}dayField(H,V,M){let r=e=>e.target.validity.valid&&M(T2(e));return A`<label>
      <span class="minor">${i(H)}</span>
      <input
        type="date"
        required
        min="2000-01-01"
        max="2999-12-31"
        .value=${V}
        @change=${r}
      />
    </label>`}buttons(){let H=(M,r,e)=>A`<button class="action" @click=${e}>${g(M)}${i(r)}</button>`;return[...(this.hass.user?.is_admin?["zones","week"]:[]).map(M=>H(I2,`download_${M}`,()=>this.download(M))),H(Y2,"print",()=>window.print())]}};F.styles=[B,s`
      .controls {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(150px, 1fr));
        gap: 8px;
        margin-bottom: 16px;
      }
      .buttons {
        display: flex;
        flex-wrap: wrap;
        gap: 8px;
      }
    `],l([u({attribute:!1})],F.prototype,"zones",2),l([u({attribute:!1})],F.prototype,"narrow",2),l([c()],F.prototype,"scope",2),l([c()],F.prototype,"firstDay",2),l([c()],F.prototype,"lastDay",2),l([c()],F.prototype,"report",2),l([c()],F.prototype,"error",2),F=l([b("occupancy-ml-report")],F)});var B3={};R3(B3,{Panel:()=>$});var w3,$,P3=n(()=>{"use strict";K();y();I();X();a3();J1();Y();E();k();S3();b3();w3=`/config/integrations/integration/${w}`,$=class extends h{constructor(){super(...arguments);this.narrow=!1;this.route={prefix:"",path:""};this.feed=new v1(this)}dependsOn(H){return[H]}render(){let{hass:H,narrow:V,route:M,opened:r}=this,e=M.path.startsWith("/report"),t=(o,p)=>A`<a href="${M.prefix}/${o}" aria-current=${p?"page":d}>
        ${i(o)}
      </a>`;return A`<header>
        <ha-menu-button .hass=${H} .narrow=${V}></ha-menu-button>
        <h1 class=${V?"unseen":""}>${i("title")}</h1>
        <nav aria-label=${i("title")}>${t("zones",!e)}${t("report",e)}</nav>
        ${H.user?.is_admin?A`<a class="round" href=${w3} aria-label=${i("open_settings")}>
                ${g(W2)}
              </a>`:d}
      </header>
      <main @zone-opened=${this.open}>${this.view(e)}</main>
      <dialog
        aria-label=${i("zone")}
        @close=${()=>this.opened=void 0}
        @click=${this.closeFromBackdrop}
      >
        ${p1(N2,i("close"),()=>this.dialog?.close())}
        ${r?A`<occupancy-ml-zone-card
                .hass=${H}
                .config=${r}
              ></occupancy-ml-zone-card>`:d}
      </dialog>`}view(H){let{hass:V}=this,{zones:M,status:r}=this.feed;if(!M.length||r!=="running"){let e=i(r==="running"?"set_up":"open_settings");return A`<div class="notice">
        <p>${i(r==="running"?"no_zones":r)}</p>
        ${V.user?.is_admin&&r!=="loading"?A`<a class="action main" href=${w3}>${e}</a>`:d}
      </div>`}return H?A`<occupancy-ml-report
          .hass=${V}
          .zones=${M}
          .narrow=${this.narrow}
        ></occupancy-ml-report>`:A`<occupancy-ml-building .hass=${V} .zones=${M}></occupancy-ml-building>`}open({detail:H}){this.opened={device_id:H},this.dialog?.showModal()}closeFromBackdrop({target:H}){H===this.dialog&&this.dialog.close()}};$.styles=[B,s`
      header {
        position: sticky;
        top: 0;
        z-index: 1;
        display: flex;
        align-items: center;
        gap: 4px;
        height: var(--header-height, 56px);
        padding: 0 12px;
        border-bottom: var(--app-header-border-bottom, 1px solid var(--divider-color));
        color: var(--app-header-text-color);
        background: var(--app-header-background-color);
      }
      h1 {
        margin-inline: 8px 24px;
        font-size: var(--ha-font-size-xl, 20px);
      }
      header a {
        color: inherit;
        text-decoration: none;
      }
      header .icon {
        width: 24px;
        height: 24px;
      }
      nav {
        display: flex;
        flex: 1;
        height: 100%;
      }
      nav a {
        display: grid;
        place-items: center;
        padding: 0 16px;
        font-weight: var(--ha-font-weight-medium, 500);
        outline-offset: -2px;
      }
      nav [aria-current] {
        border-block: 2px solid;
        border-top-color: transparent;
      }
      main {
        max-width: 1400px;
        margin: auto;
        padding: 16px;
      }
      dialog {
        width: 480px;
        max-width: calc(100vw - 16px);
        margin-top: min(8vh, 64px);
        padding: 0;
        border: 0;
        border-radius: 24px;
        color: inherit;
        background: var(--card-background-color);
        --ha-card-border-width: 0;
        --ha-card-box-shadow: none;
      }
      dialog::backdrop {
        background: rgb(0 0 0 / 50%);
      }
      dialog .round {
        display: flex;
        margin: 8px 14px 0;
      }
      occupancy-ml-zone-card {
        margin-top: -8px;
        --ha-card-background: transparent;
      }
    `],l([u({attribute:!1})],$.prototype,"narrow",2),l([u({attribute:!1})],$.prototype,"route",2),l([c()],$.prototype,"opened",2),l([k5("dialog")],$.prototype,"dialog",2),$=l([b("occupancy-ml-panel")],$)});await customElements.whenDefined("home-assistant");await Promise.resolve().then(()=>(P3(),B3));
/*! Bundled license information:

@lit/reactive-element/css-tag.js:
  (**
   * @license
   * Copyright 2019 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/reactive-element.js:
lit-html/lit-html.js:
lit-element/lit-element.js:
@lit/reactive-element/decorators/custom-element.js:
@lit/reactive-element/decorators/property.js:
@lit/reactive-element/decorators/state.js:
@lit/reactive-element/decorators/event-options.js:
@lit/reactive-element/decorators/base.js:
@lit/reactive-element/decorators/query.js:
@lit/reactive-element/decorators/query-all.js:
@lit/reactive-element/decorators/query-async.js:
@lit/reactive-element/decorators/query-assigned-nodes.js:
lit-html/directive.js:
lit-html/directives/repeat.js:
  (**
   * @license
   * Copyright 2017 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/is-server.js:
  (**
   * @license
   * Copyright 2022 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

@lit/reactive-element/decorators/query-assigned-elements.js:
  (**
   * @license
   * Copyright 2021 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directive-helpers.js:
lit-html/directives/live.js:
  (**
   * @license
   * Copyright 2020 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)

lit-html/directives/guard.js:
  (**
   * @license
   * Copyright 2018 Google LLC
   * SPDX-License-Identifier: BSD-3-Clause
   *)
*/
